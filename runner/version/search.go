package version

import "path/filepath"

// search gathers one bot's source: what lies in its roots, and whatever that mentions.
type search struct {
	*finder
	named        *named
	files, names map[string]bool
	roots        map[root]source
	err          error
}

func (s *search) addFiles(paths []string) {
	for _, path := range paths {
		if s.files[path] || s.isWritten(path) || len(s.files) > maxFiles {
			continue
		}
		s.files[path] = true
		if fileLanguage(path) == nil && !s.entries[path] {
			continue
		}
		if s.mentions[path] == nil {
			s.mentions[path] = readMentions(path)
		}
		m := s.mentions[path]
		for _, name := range m.names {
			s.addName(name)
		}
		s.addFiles(m.files)
		s.addRoots(m.roots)
	}
}

func (s *search) isWritten(path string) bool {
	extension := filepath.Ext(path)
	fromTypeScript := extension == ".js" && isFile(path[:len(path)-len(extension)]+".ts")
	return s.named.written[path] || s.named.builds && (isCompiled(path) || fromTypeScript)
}

func (s *search) addName(name string) {
	if s.names[name] {
		return
	}
	s.names[name] = true
	for _, source := range s.roots {
		s.addFiles(source[name])
	}
}

func (s *search) addRoots(roots []root) {
	for _, r := range roots {
		if s.roots[r] != nil || s.err != nil {
			continue
		}
		s.roots[r], s.err = s.source(r)
		for name := range s.names {
			s.addFiles(s.roots[r][name])
		}
	}
}
