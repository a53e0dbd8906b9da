package process

// A Windows pipe cannot be read without blocking, so text may be filed a tick late.
func (r *stderrReader) start() {
	r.catchUp = func() {}
	go func() {
		for {
			size, err := r.file.Read(r.buffer[:])
			r.mu.Lock()
			r.deliver(size)
			r.mu.Unlock()
			if err != nil {
				return
			}
		}
	}()
}
