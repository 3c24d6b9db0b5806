package tunefile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"strings"

	"github.com/clnum/clnum/kernels"
)

// Version is the format that this release writes. It reads that and every earlier one.
const Version = 1

// File is a tuning file.
type File struct {
	Path    string   `json:"-"`
	Version int      `json:"version"`
	Devices []Device `json:"devices"`
}

// Device is the results for one device.
type Device struct {
	Identity
	// Tables holds rows by family. They stay as text, so that a bad one spoils no other, and rewriting loses none.
	Tables map[string][]json.RawMessage `json:"tables"`
}

// Identity says which device some results are for. Name and Units are the key. The rest is for whoever reads the file.
type Identity struct {
	Name   string       `json:"name"`
	Units  int          `json:"units,omitzero"` // Zero matches any number.
	Kind   kernels.Kind `json:"kind,omitzero"`
	Vendor string       `json:"vendor,omitzero"`
	Arch   string       `json:"arch,omitzero"`
	Driver string       `json:"driver,omitzero"`
}

// Find returns the results for t, or nil.
func (f *File) Find(t kernels.Target) *Device {
	for i, d := range f.Devices {
		if d.Name == t.Name && (d.Units == 0 || d.Units == t.ComputeUnits) {
			return &f.Devices[i]
		}
	}
	return nil
}

// Read reads the file at path. One that does not exist has no devices.
func Read(path string) (File, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return File{Path: path, Version: Version}, nil
	} else if err != nil {
		return File{}, err
	}
	f, err := parse(data)
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", path, err)
	}
	f.Path = path
	return f, nil
}

func parse(data []byte) (f File, err error) {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	switch {
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}) || bytes.HasPrefix(data, []byte{0xFE, 0xFF}):
		return f, errors.New("the file is in UTF-16; save it as UTF-8")
	case len(bytes.TrimSpace(data)) == 0:
		return f, errors.New("the file is empty")
	}
	// The version comes first, since a later format may differ in all else.
	var head struct {
		Version int `json:"version"`
	}
	switch err := json.Unmarshal(data, &head); {
	case err != nil:
		return f, located(data, err)
	case head.Version < 1:
		return f, fmt.Errorf(`the file needs a "version" from 1 to %d`, Version)
	case head.Version > Version:
		return f, fmt.Errorf("the file has version %d, and this release of clnum reads up to %d", head.Version, Version)
	}
	// Decoding would keep the last of a repeated name and replace bytes that are not UTF-8, and a rewrite would lose the rest.
	_, err = jsontext.NewDecoder(bytes.NewReader(data)).ReadValue()
	if err = cmp.Or(err, decodeStrictly(data, &f)); err != nil {
		return f, located(data, err)
	}
	for i, d := range f.Devices {
		if d.Name == "" {
			return f, fmt.Errorf(`device %d has no "name"`, i+1)
		}
	}
	return f, nil
}

func decodeStrictly(data []byte, v any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(v)
}

// located adds the line to an error in decoding data, where that is known.
func located(data []byte, err error) error {
	var offset int64
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset
	} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset = mismatch.Offset
	} else if strict, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		if offset, err = strict.ByteOffset+1, strict.Err; errors.Is(err, jsontext.ErrDuplicateName) {
			err = fmt.Errorf("%q is given twice", strict.JSONPointer.LastToken())
		}
	} else {
		return plain(err)
	}
	return fmt.Errorf("line %d: %w", 1+bytes.Count(data[:max(offset-1, 0)], []byte("\n")), plain(err))
}

// plain words an error in decoding for someone who sees the file and not our types.
func plain(err error) error {
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return err
	}
	wanted := "text"
	switch mismatch.Type.Kind() {
	case reflect.Struct, reflect.Map:
		wanted = "an object"
	case reflect.Slice:
		wanted = "a list"
	case reflect.Int:
		wanted = "a whole number"
	case reflect.Float64:
		wanted = "a number"
	}
	err = fmt.Errorf("found %s in place of %s", mismatch.Value, wanted)
	if field := mismatch.Field; field != "" {
		err = fmt.Errorf("%q: %w", field[strings.LastIndex(field, ".")+1:], err)
	}
	return err
}
