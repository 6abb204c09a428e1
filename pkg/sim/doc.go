// Package sim replays scripts against a spec, with no model and no network.
//
// [Load] a spec, and [Suite.Replay] runs its own scripts. [Read] makes a [Case] of one that stands
// in another file, for [Suite.Run]. [Suite.Trace] and [Suite.Step] show each event, [Suite.Cover]
// finds what no script exercises, and a [Recording] turns the journal of a call into a scenario.
//
// It holds no rule of its own. Each event of a script becomes a call on the engine that
// runs live calls, which is why a script that passes says something about production.
package sim
