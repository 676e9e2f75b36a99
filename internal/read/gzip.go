package read

import (
	"compress/gzip"
	"fmt"
	"io"
)

func readGzip(in *input, format string) error {
	budget, leave, err := in.enterArchive()
	if err != nil {
		return err
	}
	defer leave()
	var packed io.Reader = in.raw
	if in.archive == nil {
		packed = meter{packed, func(n int64) error { budget.packed += n; return nil }}
	}
	unpacked, err := gzip.NewReader(packed)
	if err != nil {
		return err
	}
	inner := in.open(in.name, meter{unpacked, budget.spend}, budget)
	inner.found = in.found
	return inner.readAs(format)
}

// enterArchive returns the budget for unpacking the file, and the function to call when that is done.
func (in *input) enterArchive() (budget *expansion, leave func(), err error) {
	if budget = in.archive; budget == nil {
		budget = new(expansion)
	}
	if budget.depth == maxArchiveDepth {
		return nil, nil, refusal(fmt.Sprintf("refused: archives nested over %d deep", maxArchiveDepth))
	}
	budget.depth++
	return budget, func() { budget.depth-- }, nil
}
