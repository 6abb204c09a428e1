package studio

// WithEnvironment gives the options of a Studio whose calls read only getenv, and so never a real key.
func WithEnvironment(getenv func(string) string) Options { return Options{getenv: getenv} }
