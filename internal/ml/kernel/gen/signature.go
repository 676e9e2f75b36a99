package main

import (
	"fmt"
	"strings"
)

// kernel is one assembly function.
type kernel struct {
	name string
	signature
	emit func(machine, signature)
}

type parameter struct{ name, kind string }

// signature lays a function's arguments out on the stack, as Go's assembly calling convention does.
type signature struct {
	parameters []parameter
	returns    bool
}

// parse reads parameters such as "dst,src:[]float32 scale:float32".
func parse(list string) signature {
	var s signature
	for group := range strings.FieldsSeq(list) {
		names, kind, _ := strings.Cut(group, ":")
		for name := range strings.SplitSeq(names, ",") {
			s.parameters = append(s.parameters, parameter{name, kind})
		}
	}
	return s
}

func (p parameter) isSlice() bool { return strings.HasPrefix(p.kind, "[]") }

func (p parameter) size() int {
	switch {
	case p.isSlice():
		return 24
	case p.kind == "int":
		return 8
	}
	return 4
}

// offset returns where a parameter starts, or where all of them end.
func (s signature) offset(name string) (int, parameter) {
	at := 0
	for _, p := range s.parameters {
		if p.name == name {
			return at, p
		}
		at += p.size()
	}
	return at, parameter{}
}

func (s signature) location(name string) string {
	at, p := s.offset(name)
	if p.isSlice() {
		name += "_base"
	}
	return fmt.Sprintf("%s+%d(FP)", name, at)
}

func (s signature) resultOffset() int {
	end, _ := s.offset("")
	return (end + 7) &^ 7
}

func (s signature) frameSize() int {
	if s.returns {
		return s.resultOffset() + 4
	}
	end, _ := s.offset("")
	return end
}

func (s signature) String() string {
	var list []string
	for _, p := range s.parameters {
		list = append(list, p.name+" "+p.kind)
	}
	text := "(" + strings.Join(list, ", ") + ")"
	if s.returns {
		text += " float32"
	}
	return text
}
