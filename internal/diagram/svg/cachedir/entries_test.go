package cachedir

import (
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestOnlyAWholeEntryIsKept(t *testing.T) {
	code := []byte("machine code")
	whole := append([]byte("WAZEVO\x03dev\x01\x00\x00\x00"), make([]byte, 8)...)
	whole = append(binary.LittleEndian.AppendUint64(whole, uint64(len(code))), code...)
	whole = append(binary.LittleEndian.AppendUint32(whole, crc32.Checksum(code, crc32.MakeTable(crc32.Castagnoli))), 0)
	for size := range len(whole) {
		if isWhole(whole[:size]) {
			t.Errorf("the first %d of %d bytes pass for whole", size, len(whole))
		}
	}
	flipped := slices.Clone(whole)
	flipped[len(whole)-6] ^= 1

	dir := t.TempDir()
	if err := os.MkdirAll(entriesIn(dir), 0o700); err != nil {
		t.Fatal(err)
	}
	for name, data := range map[string][]byte{"whole": whole, "flipped": flipped, "empty": nil, "unfinished.tmp": whole[:9]} {
		if err := os.WriteFile(filepath.Join(entriesIn(dir), name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if !usable(dir) {
		t.Error("the directory is not usable")
	}
	left, _ := filepath.Glob(filepath.Join(entriesIn(dir), "*"))
	if want := []string{filepath.Join(entriesIn(dir), "unfinished.tmp"), filepath.Join(entriesIn(dir), "whole")}; !slices.Equal(left, want) {
		t.Errorf("left %q, want %q", left, want)
	}
}
