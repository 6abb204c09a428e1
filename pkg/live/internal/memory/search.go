package memory

import (
	"context"
	"database/sql"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// maxTerms is how many of a query's words count.
const maxTerms = 64

// words splits text at all but letters and digits. In scripts that have no spaces, each character is a word.
func words(text string) []string {
	var spaced strings.Builder
	for _, r := range strings.ToLower(text) {
		switch {
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
			spaced.WriteString(" " + string(r) + " ")
		case unicode.In(r, unicode.L, unicode.N, unicode.M):
			spaced.WriteRune(r)
		default:
			spaced.WriteByte(' ')
		}
	}
	return strings.Fields(spaced.String())
}

// sameWords ignores case and punctuation, unless there is nothing else.
func sameWords(a, b string) bool {
	first := words(a)
	return a == b || len(first) > 0 && slices.Equal(first, words(b))
}

// fillers are in nearly every statement or question, so they would match all facts alike.
var fillers = strings.Fields(`a about am an and any are as at be by caller callers customer d did do does for from had has have he her him his how
	i in is it its ll m me my of on or our re s she that the their them they this to user ve was we were what when where which who with you your`)

// terms are the words of a query that say what it is about.
func terms(query string) (found []string) {
	for _, word := range words(query) {
		if !slices.Contains(fillers, word) && !slices.Contains(found, word) && len(found) < maxTerms {
			found = append(found, word)
		}
	}
	return found
}

// scratch lends in-memory databases. Each search indexes one user's facts there, and rolls that
// back. So no index outlives a forgotten fact, and no ranking depends on other users' words.
var scratch = sync.OnceValues(func() (*sql.DB, error) {
	db, err := sql.Open("sqlite", ":memory:")
	if err == nil {
		db.SetMaxOpenConns(2)
	}
	return db, err
})

// match is how well a fact answers a query.
type match struct {
	Fact
	terms int     // that the fact has, in any inflection
	score float64 // BM25
}

// search returns a match for each fact, in the same order.
func search(ctx context.Context, facts []Fact, wanted []string) ([]match, error) {
	matches := make([]match, len(facts))
	for i, f := range facts {
		matches[i].Fact = f
	}
	if len(facts) == 0 || len(wanted) == 0 {
		return matches, nil
	}
	db, err := scratch()
	if err != nil {
		return nil, err
	}
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer func() { _ = tx.Rollback() }()
	if err := index(ctx, tx, facts); err != nil {
		return nil, err
	}
	for _, term := range wanted {
		if err := score(ctx, tx, term, matches); err != nil {
			return nil, err
		}
	}
	return matches, nil
}

func index(ctx context.Context, tx *sql.Tx, facts []Fact) error {
	if _, err := tx.ExecContext(ctx, `CREATE VIRTUAL TABLE facts USING fts5(text, content='', tokenize='porter unicode61 remove_diacritics 2')`); err != nil {
		return err
	}
	insert, err := tx.PrepareContext(ctx, `INSERT INTO facts (rowid, text) VALUES (?, ?)`)
	if err != nil {
		return err
	}
	defer insert.Close()
	for i, f := range facts {
		if _, err := insert.ExecContext(ctx, i, strings.Join(words(f.Statement+" "+f.About+" "+f.Predicate), " ")); err != nil {
			return err
		}
	}
	return nil
}

func score(ctx context.Context, tx *sql.Tx, term string, matches []match) error {
	// A term is only letters and digits, and the quotes keep one such as NOT from being an operator.
	rows, err := tx.QueryContext(ctx, `SELECT rowid, rank FROM facts WHERE facts MATCH ?`, `"`+term+`"`)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var i int
		var rank float64
		if err := rows.Scan(&i, &rank); err != nil {
			return err
		}
		matches[i].terms++
		matches[i].score -= rank
	}
	return rows.Err()
}
