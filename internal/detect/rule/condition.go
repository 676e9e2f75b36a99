// Package rule holds the expression language of rules and policies, and reads files of rules.
package rule

import (
	"errors"
	"fmt"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/vm"
)

// Condition is a true-or-false expression over the fields of E, which is Env or a struct that embeds it. It is safe for
// concurrent use.
type Condition[E any] struct{ program *vm.Program }

// SyntaxError is a fault in an expression.
type SyntaxError struct {
	// Line counts from 1 within the expression.
	Line    int
	Message string
}

func (e *SyntaxError) Error() string { return e.Message }

// Compile checks an expression's names and types. Its error is a *SyntaxError.
func Compile[E any](source string) (Condition[E], error) {
	// Without the clock, the same history always gives the same verdict.
	program, err := expr.Compile(source, expr.Env(new(E)), expr.AsBool(), expr.DisableBuiltin("now"))
	if located, ok := errors.AsType[*file.Error](err); ok {
		return Condition[E]{}, &SyntaxError{max(located.Line, 1), located.Message}
	} else if err != nil {
		return Condition[E]{}, &SyntaxError{1, err.Error()}
	}
	return Condition[E]{program}, nil
}

// Holds evaluates the condition. It fails on such faults as an index past the end of a list.
func (c Condition[E]) Holds(env *E) (bool, error) {
	result, err := expr.Run(c.program, env)
	if located, ok := errors.AsType[*file.Error](err); ok {
		return false, errors.New(located.Message)
	} else if err != nil {
		return false, err
	}
	holds, ok := result.(bool)
	if !ok {
		return false, fmt.Errorf("the result is a %T, not true or false", result)
	}
	return holds, nil
}
