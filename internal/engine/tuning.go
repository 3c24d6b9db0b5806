package engine

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"github.com/clnum/clnum/kernels"
	"github.com/clnum/clnum/kernels/tunefile"
)

// TuningVariable is the environment variable whose value "off" makes the library ignore the user's tuning file.
const TuningVariable = "CLNUM_TUNING"

// TuningPath returns where the user's tuning file belongs, or "" if there is no cache folder.
func TuningPath() string {
	if dir := cacheFolder(); dir != "" {
		return filepath.Join(dir, "tuning.json")
	}
	return ""
}

// readTuning returns an empty file where the user wants none.
func readTuning() (tunefile.File, error) {
	path := TuningPath()
	if path == "" || strings.EqualFold(strings.TrimSpace(os.Getenv(TuningVariable)), "off") {
		return tunefile.File{}, nil
	}
	return tunefile.Read(path)
}

// loadTuning only logs what is wrong, since the shipped tables give right answers and Open must not fail for a cache.
func (d *Device) loadTuning() {
	if d.IsHost() || d.config.Untuned {
		return
	}
	file, err := readTuning()
	if err != nil {
		slog.Warn("clnum: the tuning file cannot be used, so the shipped tables serve", "error", err)
		return
	}
	var problems []error
	d.tuned, problems = file.Tables(d.Target)
	for _, problem := range problems {
		slog.Warn("clnum: part of the tuning file cannot be used, so the shipped table serves in its place", "error", problem)
	}
}

// TunedForAnyDevice returns f's rows in the user's tuning file, unchecked, for a caller that has opened no device.
func TunedForAnyDevice(f *kernels.Family) []kernels.Choice {
	file, _ := readTuning() // Opening a device reports what is wrong.
	return file.Unchecked(f)
}
