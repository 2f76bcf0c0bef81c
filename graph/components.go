package graph

// components calls visit with each strongly connected component of the
// vertices 0 to n-1, after those that it reaches. The slice is reused.
// Unlike gonum's, it allocates nothing per vertex.
func components(n int, successors func(v int32, each func(int32)), visit func([]int32)) {
	const done = int32(1<<31 - 1)
	low := make([]int32, n) // 0 until seen
	var stack []int32
	var current int32
	var search func(v int32)
	step := func(w int32) {
		v := current
		if low[w] == 0 {
			search(w)
		}
		current, low[v] = v, min(low[v], low[w])
	}
	search = func(v int32) {
		stack = append(stack, v)
		place := int32(len(stack))
		current, low[v] = v, place
		successors(v, step)
		if low[v] == place {
			members := stack[place-1:]
			visit(members)
			for _, member := range members {
				low[member] = done
			}
			stack = stack[:place-1]
		}
	}
	for v := range int32(n) {
		if low[v] == 0 {
			search(v)
		}
	}
}
