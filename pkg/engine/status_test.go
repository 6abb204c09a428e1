package engine_test

import (
	"math/rand"
	"reflect"
	"testing"
	"testing/quick"

	"github.com/adk/adk/pkg/engine"
)

// A field that Equal forgot would change without a status event.
func TestEqualSeesEveryFieldOfAStatus(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	progress := func(part engine.Truth) engine.Status {
		return engine.Status{ActiveProgress: map[string]engine.Truth{"a": {Children: []engine.Truth{part}}}}
	}
	others := []engine.Status{{}, progress(engine.Truth{}), progress(engine.Truth{Desc: "x"}), progress(engine.Truth{Holds: true})}
	for field := range reflect.TypeFor[engine.Status]().Fields() {
		var status engine.Status
		value := reflect.ValueOf(&status).Elem().FieldByIndex(field.Index)
		for field.Name != "ActiveProgress" && value.IsZero() {
			made, _ := quick.Value(field.Type, random)
			value.Set(made)
		}
		if !value.IsZero() {
			others = append(others, status)
		}
	}
	for i := range others {
		for j := range others {
			if others[i].Equal(&others[j]) != (i == j) {
				t.Errorf("Equal is wrong about\n%+v and\n%+v", others[i], others[j])
			}
		}
	}
}
