package git

import (
	"bytes"
	"strings"
)

// asCommitted returns the content of a file on disk with the line endings that
// git would store, so that a checkout's own conversion is no difference.
func (r *Repo) asCommitted(name string, data []byte) ([]byte, error) {
	if !bytes.Contains(data, []byte("\r\n")) {
		return data, nil
	}
	converts, err := r.conversions.Try(name, func() (bool, error) { return r.convertsLineEndings(name) })
	if !converts {
		return data, err
	}
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), nil
}

// convertsLineEndings reports whether adding a file would turn its CRLF into LF, as gitattributes(5) says.
func (r *Repo) convertsLineEndings(name string) (bool, error) {
	out, err := r.output("", "ls-files", "-z", "--eol", "--cached", "--others", "--", ":(literal)"+name)
	if err != nil {
		return false, err
	}
	info, _, _ := strings.Cut(out, "\t") // as in "i/lf w/crlf attr/text=auto eol=crlf"
	fields := strings.Fields(info)
	if len(fields) < 3 {
		return false, nil
	}
	inIndex, onDisk, attribute := fields[0], fields[1], fields[2]
	autoConverts := onDisk != "w/-text" && inIndex != "i/crlf" && inIndex != "i/mixed"
	switch attribute {
	case "attr/text":
		return true, nil
	case "attr/text=auto":
		return autoConverts, nil
	case "attr/":
		setting, err := r.line("config", "--type=bool-or-str", "--default=false", "--get", "core.autocrlf")
		return autoConverts && err == nil && setting != "false", err
	}
	return false, nil
}
