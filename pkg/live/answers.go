package live

// maxAnswers is how many answers are kept for calls that come again under one id.
const maxAnswers = 256

// answer is what a call that ran was told.
type answer struct {
	Event    Event
	Response any
	socket   int
}

// answers remembers the latest answers by id.
type answers struct {
	byID  map[string]*answer
	order []string
}

func (a *answers) add(id string, given *answer) {
	if a.byID == nil {
		a.byID = map[string]*answer{}
	}
	if a.byID[id] == nil {
		a.order = append(a.order, id)
	}
	if a.byID[id] = given; len(a.order) > maxAnswers {
		delete(a.byID, a.order[0])
		a.order = a.order[1:]
	}
}
