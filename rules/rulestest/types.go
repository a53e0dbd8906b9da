package rulestest

import (
	"errors"
	"fmt"
	"reflect"
)

// checkTypes looks for fields that would not mean the same everywhere.
func (s *subject[C, V, A]) checkTypes() error {
	return checkEveryType(refuseFloat, reflect.TypeFor[C](), reflect.TypeFor[V](), reflect.TypeFor[A]())
}

// checkEveryType calls check once on each type within the roots, with a path to it.
func checkEveryType(check func(t reflect.Type, path string) error, roots ...reflect.Type) error {
	var problems []error
	seen := map[reflect.Type]bool{}
	var visit func(reflect.Type, string)
	visit = func(t reflect.Type, path string) {
		if seen[t] {
			return
		}
		seen[t] = true
		problems = append(problems, check(t, path))
		switch t.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
			visit(t.Elem(), path)
		case reflect.Struct:
			for field := range t.Fields() {
				visit(field.Type, path+"."+field.Name)
			}
		}
	}
	for _, root := range roots {
		visit(root, root.String())
	}
	return errors.Join(problems...)
}

func refuseFloat(t reflect.Type, path string) error {
	switch t.Kind() {
	case reflect.Float32, reflect.Float64, reflect.Complex64, reflect.Complex128:
		return fmt.Errorf("%s is floating-point, whose results differ between processors; use fixed point", path)
	}
	return nil
}
