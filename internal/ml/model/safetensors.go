// Package model reads and writes weights as safetensors files, and finds pretrained ones.
package model

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unsafe"
)

// Element types of a tensor.
const (
	Float32 = "F32"
	Int8    = "I8"
	Bytes   = "U8"
)

var elementSizes = map[string]int{Float32: 4, Int8: 1, Bytes: 1, "I64": 8, "F16": 2, "BF16": 2}

// formatVersion rises when a file written now could be misread by an earlier release.
const formatVersion = 1

const (
	metadataKey = "__metadata__"
	versionKey  = "wary_format"
	kindKey     = "wary_kind"
	checksumKey = "wary_crc32c"
	settingsKey = "wary_settings"
)

// Tensor is an array of little-endian elements. A decoded one shares the file's memory, and must not be changed.
type Tensor struct {
	Type  string
	Shape []int
	Data  []byte
}

// FloatTensor copies values into a tensor.
func FloatTensor(values []float32, shape ...int) Tensor {
	data := make([]byte, 4*len(values))
	for i, v := range values {
		binary.LittleEndian.PutUint32(data[4*i:], math.Float32bits(v))
	}
	return Tensor{Float32, shape, data}
}

// Int8Tensor wraps values as a tensor.
func Int8Tensor(values []int8, shape ...int) Tensor {
	return Tensor{Int8, shape, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values))}
}

// Floats returns a copy of a Float32 tensor's values.
func (t Tensor) Floats() []float32 {
	values := make([]float32, len(t.Data)/4)
	for i := range values {
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(t.Data[4*i:]))
	}
	return values
}

// Int8s returns an Int8 tensor's values in place, so that embedded weights are never copied.
func (t Tensor) Int8s() []int8 {
	return unsafe.Slice((*int8)(unsafe.Pointer(unsafe.SliceData(t.Data))), len(t.Data))
}

// Tensors are the named contents of a file.
type Tensors map[string]Tensor

type entry struct {
	Type    string `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets [2]int `json:"data_offsets"`
}

// Encode returns a safetensors file that records the format version, the kind of model, its settings and a checksum.
func Encode(kind string, settings any, tensors Tensors) ([]byte, error) {
	described, err := json.Marshal(settings)
	if err != nil {
		return nil, err
	}
	header := make(map[string]any)
	var data []byte
	for _, name := range slices.Sorted(maps.Keys(tensors)) {
		t := tensors[name]
		header[name] = entry{t.Type, t.Shape, [2]int{len(data), len(data) + len(t.Data)}}
		data = append(data, t.Data...)
	}
	header[metadataKey] = map[string]string{
		versionKey: strconv.Itoa(formatVersion), kindKey: kind, settingsKey: string(described),
		checksumKey: checksum(described, data),
	}
	text, err := json.Marshal(header)
	if err != nil {
		return nil, err
	}
	text = append(text, strings.Repeat(" ", -len(text)&7)...)
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text, data), nil
}

// Decode reads a file that Encode wrote for the same kind, and fills settings.
func Decode(content []byte, kind string, settings any) (Tensors, error) {
	tensors, metadata, data, err := parse(content)
	if err != nil {
		return nil, err
	}
	version, err := strconv.Atoi(metadata[versionKey])
	switch {
	case err != nil:
		return nil, errors.New("not a Wary model: it has no format version")
	case version > formatVersion:
		return nil, fmt.Errorf("model format %d is newer than this release's %d: upgrade Wary", version, formatVersion)
	case metadata[kindKey] != kind:
		return nil, fmt.Errorf("holds a %q model where a %q model is needed", metadata[kindKey], kind)
	case metadata[checksumKey] != checksum([]byte(metadata[settingsKey]), data):
		return nil, errors.New("damaged model file: its checksum does not match")
	}
	if err := json.Unmarshal([]byte(metadata[settingsKey]), settings); err != nil {
		return nil, fmt.Errorf("damaged model settings: %w", err)
	}
	return tensors, nil
}

// DecodeForeign reads a safetensors file from any writer.
func DecodeForeign(content []byte) (Tensors, error) {
	tensors, _, _, err := parse(content)
	return tensors, err
}

func checksum(settings, data []byte) string {
	table := crc32.MakeTable(crc32.Castagnoli)
	return fmt.Sprintf("%08x", crc32.Update(crc32.Checksum(settings, table), table, data))
}

func parse(content []byte) (tensors Tensors, metadata map[string]string, data []byte, err error) {
	if len(content) < 8 || binary.LittleEndian.Uint64(content) > uint64(len(content)-8) {
		return nil, nil, nil, errors.New("not a safetensors file, or cut short")
	}
	end := 8 + int(binary.LittleEndian.Uint64(content))
	var header map[string]json.RawMessage
	if err := json.Unmarshal(bytes.TrimSpace(content[8:end]), &header); err != nil {
		return nil, nil, nil, fmt.Errorf("damaged safetensors header: %w", err)
	}
	data, tensors = content[end:], make(Tensors, len(header))
	for name, raw := range header {
		if name == metadataKey {
			err = json.Unmarshal(raw, &metadata)
		} else {
			tensors[name], err = parseTensor(raw, data)
		}
		if err != nil {
			return nil, nil, nil, fmt.Errorf("damaged model file: %q: %w", name, err)
		}
	}
	return tensors, metadata, data, nil
}

func parseTensor(raw, data []byte) (Tensor, error) {
	var e entry
	if err := json.Unmarshal(raw, &e); err != nil {
		return Tensor{}, err
	}
	start, end := e.Offsets[0], e.Offsets[1]
	if start < 0 || end < start || end > len(data) {
		return Tensor{}, errors.New("lies outside the file, which may be cut short")
	}
	size := float64(elementSizes[e.Type])
	for _, n := range e.Shape {
		size *= float64(max(n, 0))
	}
	if size != float64(end-start) {
		return Tensor{}, fmt.Errorf("%d bytes do not hold %s of shape %v", end-start, e.Type, e.Shape)
	}
	return Tensor{e.Type, e.Shape, data[start:end:end]}, nil
}
