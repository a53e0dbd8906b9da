package rulestest

import (
	"errors"
	"fmt"
	"reflect"
)

// checkTypes looks for floating-point fields, which would not mean the same everywhere.
func (s *subject[C, V, A]) checkTypes() (err error) {
	seen := map[reflect.Type]bool{}
	var visit func(reflect.Type, string)
	visit = func(t reflect.Type, path string) {
		if seen[t] {
			return
		}
		seen[t] = true
		switch t.Kind() {
		case reflect.Float32, reflect.Float64, reflect.Complex64, reflect.Complex128:
			err = errors.Join(err, fmt.Errorf("%s is floating-point, whose results differ between processors; use fixed point", path))
		case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
			visit(t.Elem(), path)
		case reflect.Struct:
			for field := range t.Fields() {
				visit(field.Type, path+"."+field.Name)
			}
		}
	}
	for _, root := range []reflect.Type{reflect.TypeFor[C](), reflect.TypeFor[V](), reflect.TypeFor[A]()} {
		visit(root, root.String())
	}
	return err
}
