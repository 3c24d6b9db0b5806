package tune

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/clnum/clnum/kernels"
	"github.com/clnum/clnum/kernels/tunefile"
)

// store is one device's part of a tuning file.
type store struct {
	path   string
	target kernels.Target
	driver string
}

// open returns the device's rows. It fails now, and not once time has been spent, if the file cannot be rewritten.
func (s store) open() (Tables, error) {
	file, err := s.read()
	if err != nil {
		return nil, err
	}
	probe, _, err := s.temporary()
	if err != nil {
		return nil, err
	}
	tables, _ := file.Tables(s.target) // Opening the device has reported any bad rows. They stay in the file.
	return tables, errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// read fails on a damaged file, which may hold hours of results and need only a comma.
func (s store) read() (tunefile.File, error) {
	if s.path == "" {
		return tunefile.File{}, errors.New("there is no folder for the results: set CLNUM_CACHE to one")
	}
	file, err := tunefile.Read(s.path)
	if err != nil {
		err = fmt.Errorf("%w; mend or remove the file", err)
	}
	return file, err
}

// put makes row the first of its family, in place of any for the same types and shapes. It reads the file again, to
// keep what another run has added.
func (s store) put(family *kernels.Family, row kernels.Choice) error {
	defer s.lock().Close()
	file, err := s.read()
	if err != nil {
		return err
	}
	text, err := json.Marshal(row)
	if err != nil {
		return err
	}
	t := s.target
	if file.Find(t) == nil {
		file.Devices = append(file.Devices, tunefile.Device{Name: t.Name, Units: t.ComputeUnits})
	}
	d := file.Find(t)
	d.Kind, d.Vendor, d.Arch, d.Driver = t.Kind, t.Vendor, t.Arch, s.driver
	if d.Tables == nil {
		d.Tables = map[string][]json.RawMessage{}
	}
	others := slices.DeleteFunc(d.Tables[family.Name], func(text json.RawMessage) bool {
		old, err := tunefile.ParseRow(text)
		sameRoutine := family != kernels.Offload || old.Variant == row.Variant
		return err == nil && sameRoutine && slices.Equal(old.Types, row.Types) && old.Min == row.Min && old.Max == row.Max
	})
	d.Tables[family.Name] = slices.Insert(others, 0, text)
	data, err := format(file)
	if err != nil {
		return err
	}
	return s.replace(data)
}

// lock keeps other runs from rewriting the file. Where the file system has no locks, or the holder is suspended, it
// gives up, since not to save would lose a row for certain.
func (s store) lock() *flock.Flock {
	const patience, retry = 10 * time.Second, 5 * time.Millisecond
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	lock := flock.New(s.resolved()+".lock", flock.SetPermissions(0o644))
	_, _ = lock.TryLockContext(ctx, retry)
	return lock
}

// resolved returns the path of the file itself, which may be at the end of a link.
func (s store) resolved() string {
	if path, err := filepath.EvalSymlinks(s.path); err == nil {
		return path
	}
	return s.path
}

// temporary creates a file beside the one that it will replace.
func (s store) temporary() (file *os.File, replaces string, err error) {
	replaces = s.resolved()
	if err = os.MkdirAll(filepath.Dir(replaces), 0o700); err == nil {
		file, err = os.CreateTemp(filepath.Dir(replaces), filepath.Base(replaces)+".*")
	}
	if err != nil {
		return nil, "", fmt.Errorf("the results cannot be saved: %w", err)
	}
	return file, replaces, nil
}

// replace leaves the old file or the new one, whenever the process or the machine stops.
func (s store) replace(data []byte) error {
	file, path, err := s.temporary()
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	// The file is often made by one user, as an image is built, and read by another.
	if err = errors.Join(err, file.Chmod(0o644), file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(fmt.Errorf("saving the results: %w", err), os.Remove(file.Name()))
	}
	return nil
}

// format puts each row on a line, as the shipped tables have them.
func format(file tunefile.File) ([]byte, error) {
	var errs []error
	line := func(v any) string {
		text, err := json.Marshal(v)
		var spaced bytes.Buffer
		errs = append(errs, err, json.Indent(&spaced, text, "", ""))
		// JSON has no line break within a string.
		return strings.NewReplacer(",\n", ", ", "\n", "").Replace(spaced.String())
	}
	var devices []string
	for _, d := range file.Devices {
		var tables []string
		for _, family := range slices.Sorted(maps.Keys(d.Tables)) {
			var rows []string
			for _, row := range d.Tables[family] {
				rows = append(rows, "\n        "+line(row))
			}
			tables = append(tables, fmt.Sprintf("\n      %s: [%s\n      ]", line(family), strings.Join(rows, ",")))
		}
		identity := strings.TrimSuffix(line(d.Identity), "}")
		devices = append(devices, fmt.Sprintf("\n    %s, \"tables\": {%s\n    }}", identity, strings.Join(tables, ",")))
	}
	return fmt.Appendf(nil, "{\n  \"version\": %d,\n  \"devices\": [%s\n  ]\n}\n", tunefile.Version, strings.Join(devices, ",")), errors.Join(errs...)
}
