package main

import (
	"testing"

	"github.com/adk/adk/cmd/internal/clitest"
)

func TestScripts(t *testing.T) { clitest.Run(t) }
