// Package memo computes the value of each key once. It is safe for concurrent
// use: callers that want a key which is being computed wait for it, so a
// computation must not need its own key.
package memo

import "sync"

// A Map holds the values computed so far. The zero value is ready.
type Map[K comparable, V any] struct{ entries sync.Map }

// Get returns the value of a key, from the first compute that was given for it.
func (m *Map[K, V]) Get(key K, compute func() V) V {
	once, ok := m.entries.Load(key)
	if !ok {
		once, _ = m.entries.LoadOrStore(key, sync.OnceValues(func() (V, error) { return compute(), nil }))
	}
	v, _ := once.(func() (V, error))()
	return v
}

// Try is [Map.Get] for what can fail. An error is remembered as a value is.
func (m *Map[K, V]) Try(key K, compute func() (V, error)) (V, error) {
	once, ok := m.entries.Load(key)
	if !ok {
		once, _ = m.entries.LoadOrStore(key, sync.OnceValues(compute))
	}
	return once.(func() (V, error))()
}

// Func returns a function that calls compute once for each key.
func Func[K comparable, V any](compute func(K) V) func(K) V {
	var m Map[K, V]
	return func(key K) V { return m.Get(key, func() V { return compute(key) }) }
}
