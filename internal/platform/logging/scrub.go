package logging

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

// maxText is the most bytes of one string that a line shows. The journal
// splits a line of over 48 KiB, and neither half would be JSON.
const maxText = 4096

// scrubber masks the secrets in strings, and clips long ones. It works before
// encoding, so that a secret which looks like a number cannot break the line.
type scrubber struct{ redactor *strings.Replacer }

func (s scrubber) text(text string) string {
	text = s.redactor.Replace(text)
	if len(text) > maxText {
		return fmt.Sprintf("%s… (%d bytes)", strings.ToValidUTF8(text[:maxText], ""), len(text))
	}
	return text
}

// field scrubs every string that the field hands to an encoder, at any depth.
func (s scrubber) field(field zap.Field) zap.Field {
	return zap.Inline(s.object(zap.DictObject(field)))
}

func (s scrubber) object(object zapcore.ObjectMarshaler) zapcore.ObjectMarshalerFunc {
	return func(out zapcore.ObjectEncoder) error { return object.MarshalLogObject(scrubbedObject{out, s}) }
}

type scrubbedObject struct {
	zapcore.ObjectEncoder
	scrubber
}

func (o scrubbedObject) AddString(key, value string) { o.ObjectEncoder.AddString(key, o.text(value)) }

func (o scrubbedObject) AddByteString(key string, value []byte) { o.AddString(key, string(value)) }

func (o scrubbedObject) AddObject(key string, object zapcore.ObjectMarshaler) error {
	return o.ObjectEncoder.AddObject(key, o.object(object))
}

func (o scrubbedObject) AddArray(key string, array zapcore.ArrayMarshaler) error {
	return o.ObjectEncoder.AddArray(key, zapcore.ArrayMarshalerFunc(func(out zapcore.ArrayEncoder) error {
		return array.MarshalLogArray(scrubbedArray{out, o.scrubber})
	}))
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// AddReflected meets its strings only as JSON, since zap does not look inside such a value.
func (o scrubbedObject) AddReflected(key string, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return o.ObjectEncoder.AddReflected(key, json.RawMessage(jsonString.ReplaceAllFunc(encoded, func(literal []byte) []byte {
		var text string
		_ = json.Unmarshal(literal, &text) // Marshal has just written it
		literal, _ = json.Marshal(o.text(text))
		return literal
	})))
}

type scrubbedArray struct {
	zapcore.ArrayEncoder
	scrubber
}

func (a scrubbedArray) AppendString(value string) { a.ArrayEncoder.AppendString(a.text(value)) }

func (a scrubbedArray) AppendObject(object zapcore.ObjectMarshaler) error {
	return a.ArrayEncoder.AppendObject(a.object(object))
}
