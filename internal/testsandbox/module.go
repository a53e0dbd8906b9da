package testsandbox

import (
	"encoding/binary"
	"fmt"
	"slices"
)

// Instructions that a [Module] can be given.
const (
	// Spin loops until it is killed.
	Spin = "\x03\x40\x0c\x00\x0b"
	// Trap is unreachable.
	Trap = "\x00"
	// Recurse calls a function that calls itself, until the stack is used up.
	Recurse = "\x10\x05"
	// Grow asks for 1 GiB more memory.
	Grow = "\x41\x80\x80\x01\x40\x00\x1a"
	// LogRandom writes 32 random bytes to stderr.
	LogRandom = "\x41\x80\x10\x41\x20\x10\x02\x1a" + "\x41\x02\x41\x38\x41\x01\x41\x80\x08\x10\x01\x1a"
	// NoFolder traps if the module has been given a folder.
	NoFolder = "\x41\x03\x41\x80\x08\x10\x03\x45\x04\x40\x00\x0b"
)

// Module assembles a WASI bot for a [Match], which runs the instructions on its second turn.
// Building one with a compiler would take longer than all the tests that use it.
func Module(instructions string) []byte { return ModuleWithAction(`{"add":3}`, instructions) }

// ModuleWithAction is [Module] for any game. It answers five turns with one action.
func ModuleWithAction(action, instructions string) []byte {
	// Memory starts with eight pairs of address and length: for input, for six replies, and for the log.
	const replies, scratch, logged = 64, 4096, 2048
	pairs, text := []uint32{scratch, 4096}, ""
	var code []byte
	for i := range byte(6) {
		reply := fmt.Sprintf(`{"tick":%d,"action":%s}`+"\n", int(i)-1, action)
		if i == 0 {
			reply = `{"type":"ready"}` + "\n"
		}
		pairs, text = append(pairs, uint32(replies+len(text)), uint32(len(reply))), text+reply
		code = append(code, "\x41\x00\x41\x00\x41\x01\x41\x80\x08\x10\x00\x1a"...) // fd_read
		if i == 2 {
			code = append(code, instructions...)
		}
		code = append(append(code, 0x41, 1, 0x41, 8+8*i), "\x41\x01\x41\x80\x08\x10\x01\x1a"...) // fd_write
	}
	data, _ := binary.Append(nil, binary.LittleEndian, append(pairs, logged, 32))
	wasi := func(name, signature string) string {
		return sized("wasi_snapshot_preview1") + sized(name) + "\x00" + signature
	}
	return slices.Concat([]byte("\x00asm\x01\x00\x00\x00"),
		section(1, "\x60\x04\x7f\x7f\x7f\x7f\x01\x7f", "\x60\x02\x7f\x7f\x01\x7f", "\x60\x00\x00"),
		section(2, wasi("fd_read", "\x00"), wasi("fd_write", "\x00"), wasi("random_get", "\x01"), wasi("fd_prestat_get", "\x01")),
		section(3, "\x02", "\x02"),
		section(5, "\x00\x01"),
		section(7, sized("_start")+"\x00\x04", sized("memory")+"\x02\x00"),
		section(10, sized("\x00"+string(code)+"\x0b"), sized("\x00"+Recurse+"\x0b")),
		section(11, "\x00\x41\x00\x0b"+sized(string(data)+text)))
}

func sized(content string) string {
	return string(binary.AppendUvarint(nil, uint64(len(content)))) + content
}

func section(id byte, items ...string) []byte {
	content := string(rune(len(items)))
	for _, item := range items {
		content += item
	}
	return append([]byte{id}, sized(content)...)
}
