package folder

import (
	"path/filepath"
	"slices"
)

// isEnvironment says whether a folder holds installed packages or a cache, which are reached in place.
func isEnvironment(dir string) bool {
	return isInstalled(dir) || isFile(filepath.Join(dir, "CACHEDIR.TAG"))
}

const nodeModules = "node_modules"

func isInstalled(dir string) bool {
	return filepath.Base(dir) == nodeModules || isFile(filepath.Join(dir, "pyvenv.cfg")) || isDir(filepath.Join(dir, "conda-meta"))
}

// environmentOf returns the outermost environment that holds a path but not the source's folder, or "".
func (s *selection) environmentOf(path string) (environment string) {
	for dir := filepath.Dir(path); !within(dir, s.source.Dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if isEnvironment(dir) {
			environment = dir
		}
	}
	return environment
}

// linkEnvironments links the folder's environments. Where part of one is in the copy, it links the rest.
func (s *selection) linkEnvironments() {
	children, _ := s.list(s.source.Dir)
	pending, opened := s.links, map[string]bool{}
	for _, child := range children {
		if child.info.IsDir() && isEnvironment(child.path) {
			pending = append(pending, child.path)
		} else if !s.seen[child.path] && (!s.whole || !child.info.IsDir()) {
			s.leftOut = append(s.leftOut, child.path)
		}
	}
	for path := range s.seen {
		for dir := filepath.Dir(path); !opened[dir]; dir = filepath.Dir(dir) {
			opened[dir] = true
		}
	}
	environments := slices.Clone(pending)
	s.links = nil
	for i := 0; i < len(pending); i++ {
		if path := pending[i]; opened[path] {
			children, _ := s.list(path)
			for _, child := range children {
				pending = append(pending, child.path)
			}
		} else if !s.seen[path] {
			s.links = append(s.links, path)
		}
	}
	s.installed = slices.DeleteFunc(environments, func(dir string) bool { return !s.mayUse(dir) })
}

// mayUse says whether a folder holds installed packages that the program may load through a link. Those of a
// virtualenv or of conda need its interpreter, which only a wrapper script would start without naming it.
func (s *selection) mayUse(dir string) bool {
	inside := func(path string) bool { return within(dir, path) }
	if s.source.Module || !isInstalled(dir) || !slices.ContainsFunc(s.links, inside) {
		return false
	}
	return s.whole || filepath.Base(dir) == nodeModules ||
		slices.ContainsFunc(s.source.words(), func(word string) bool { return inside(locate(s.source.Dir, word)) })
}
