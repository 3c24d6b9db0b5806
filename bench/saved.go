package bench

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	texttransform "golang.org/x/text/transform"
)

// ParseResults returns the results in the saved output of clnum bench -json, which must all be from one device. It
// passes over lines that are no JSON object, as when standard error was saved too. Of a repeated case, the last counts.
func ParseResults(saved []byte) (results []Result, err error) {
	// Windows PowerShell saves redirected output as UTF-16.
	text, _, err := texttransform.Bytes(unicode.BOMOverride(texttransform.Nop), saved)
	if err != nil {
		return nil, err
	}
	for i, line := range strings.Split(string(text), "\n") {
		// Files that were joined have a byte order mark each.
		if line = strings.Trim(line, "\ufeff \t\r"); !strings.HasPrefix(line, "{") {
			continue
		}
		r, err := parseResult(line)
		if err == nil && len(results) > 0 && r.Device != results[0].Device {
			err = fmt.Errorf("it is from %q, but earlier lines are from %q", r.Device, results[0].Device)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		results = append(slices.DeleteFunc(results, func(earlier Result) bool { return earlier.Case == r.Case }), r)
	}
	if !slices.ContainsFunc(results, Result.timed) {
		return nil, errors.New("it holds no times: it should have one object a line, as clnum bench -json writes them")
	}
	return results, nil
}

func parseResult(line string) (Result, error) {
	r := Result{Accuracy: unknownAccuracy}
	if err := json.Unmarshal([]byte(line), &r); err != nil {
		return r, fmt.Errorf("it is not one whole object from clnum bench -json: %w", err)
	}
	if r.Case == "" {
		return r, errors.New(`it has no "case"`)
	}
	if _, err := parse(r.Case); err != nil || r.Timing == nil {
		return r, err
	}
	const shortest, longest = 1e-12, 1e9 // Ratios of times stay finite.
	for _, seconds := range slices.AppendSeq([]float64{r.Seconds}, maps.Values(r.Peers)) {
		if seconds < shortest || seconds > longest {
			return r, fmt.Errorf("%s cannot have taken %g seconds", r.Case, seconds)
		}
	}
	return r, nil
}
