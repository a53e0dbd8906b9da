package process

// A Windows pipe cannot be read without blocking, so text may be filed a tick late.
func (t *tap) start() {
	t.catchUp = func() {}
	go func() {
		for {
			size, err := t.file.Read(t.buffer[:])
			t.mu.Lock()
			t.deliver(size)
			t.mu.Unlock()
			if err != nil {
				return
			}
		}
	}()
}
