package cachedir

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
)

// entrySize is more than Graphviz takes as machine code.
const entrySize = 12 << 20

// usable reports whether go-graphviz can start with its cache in dir. It panics on
// an entry that is damaged and on one that it cannot write, so this deletes the
// first kind, and where no entry is left, tries whether there is room for one.
func usable(dir string) bool {
	dir = entriesIn(dir)
	made(filepath.Dir(dir))
	made(dir)
	entries, err := os.ReadDir(dir)
	if err != nil {
		return false
	}
	room := entrySize
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		if filepath.Ext(name) == ".tmp" {
			continue // another process is writing it
		}
		if data, err := os.ReadFile(name); err == nil && isWhole(data) {
			room = 1
		} else if os.RemoveAll(name) != nil {
			return false
		}
	}
	return hasRoom(dir, room)
}

// entriesIn returns where wazero keeps the code that it compiles for this program.
func entriesIn(dir string) string {
	version := "dev"
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, dep := range info.Deps {
			if dep.Path == "github.com/tetratelabs/wazero" {
				version = dep.Version
			}
		}
	}
	return filepath.Join(dir, "go-graphviz", "wazero-"+version+"-"+runtime.GOARCH+"-"+runtime.GOOS)
}

// isWhole checks an entry. After wazero's mark, that is a version, the offsets of the
// functions and their code, each after its length; the code's checksum; and a zero.
func isWhole(entry []byte) bool {
	rest, ok := bytes.CutPrefix(entry, []byte("WAZEVO"))
	section := func(lengthSize int, unit uint64) (content []byte) {
		var length [8]byte
		rest = rest[copy(length[:lengthSize], rest):]
		n := binary.LittleEndian.Uint64(length[:])
		if n > uint64(len(rest))/unit {
			ok = false
			return nil
		}
		content, rest = rest[:n*unit], rest[n*unit:]
		return content
	}
	section(1, 1)
	section(4, 8)
	code := section(8, 1)
	checksum := crc32.Checksum(code, crc32.MakeTable(crc32.Castagnoli))
	return ok && bytes.Equal(rest, append(binary.LittleEndian.AppendUint32(nil, checksum), 0))
}

// hasRoom tries a write, which fails on a disk that is full or read-only.
func hasRoom(dir string, size int) bool {
	probe, err := os.CreateTemp(dir, "probe*.tmp")
	if err != nil {
		return false
	}
	defer os.Remove(probe.Name())
	_, err = probe.Write(make([]byte, size))
	return probe.Close() == nil && err == nil
}
