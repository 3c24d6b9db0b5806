package bench

import (
	"encoding/binary"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	savedProduct   = `{"case":"sgemm/8","device":"GPU®","error":null,"seconds":1,"peers":{"cuBLAS":2}}`
	savedTransform = `{"case":"zfft/8","device":"GPU®","skipped":"no float64"}`
)

func TestResultsAsPeopleSaveThem(t *testing.T) {
	wide, err := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+savedProduct+"\r\n"+savedTransform+"\r\n")))
	require.NoError(t, err)
	for name, text := range map[string]string{
		"no last newline": savedProduct + "\n" + savedTransform,
		"Windows, joined": "\ufeff" + savedProduct + "\r\n\r\n\ufeff" + savedTransform + "\r\n",
		"with the log":    "device  GPU\n[1/2] sgemm/8\n" + savedProduct + "\n[2/2] zfft/8\n  " + savedTransform + "\n\n1 skipped\n",
		"a case rerun":    `{"case":"sgemm/8","device":"GPU®","seconds":9}` + "\n" + savedProduct + "\n" + savedTransform,
		"UTF-16":          string(wide),
	} {
		results, err := ParseResults([]byte(text))
		require.NoError(t, err, name)
		require.Len(t, results, 2, name)
		assert.Equal(t, "GPU®", results[0].Device, name)
		assert.Equal(t, []float64{2}, matchesWithFastest(results).speedUps(), name)
	}
}

func TestBadResultsNameTheCause(t *testing.T) {
	for text, cause := range map[string]string{
		"":                                      "holds no times",
		"[" + savedProduct + "]":                "one object a line",
		savedTransform:                          "holds no times",
		savedProduct + "\n" + savedProduct[:30]: "line 2: it is not one whole object",
		"{\n  \"case\": \"sgemm/8\"\n}":         "line 1: it is not one whole object",
		`{"name":"x"}`:                          `no "case"`,
		`{"case":"sgemm/0","seconds":1}`:        "is not a size",
		`{"case":"sgemm/8","seconds":"1"}`:      "cannot unmarshal string",
		`{"case":"sgemm/8","rate":1}`:           "cannot have taken 0 seconds",
		`{"case":"sgemm/8","seconds":1,"peers":{"gonum":-1}}`:     "cannot have taken -1 seconds",
		savedProduct + "\n" + `{"case":"sgemm/9","device":"CPU"}`: `line 2: it is from "CPU"`,
	} {
		_, err := ParseResults([]byte(text))
		assert.ErrorContains(t, err, cause, text)
	}
}
