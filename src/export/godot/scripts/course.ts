export const COURSE = `## The blend of two neighbouring loops that travels exactly along a bearing, or else the nearest loop.
class Arc:
	var state: Dictionary
	## Two of the state's loops, and the second one's weight.
	var first: Dictionary
	var second: Dictionary
	var share := 0.0
	## From the bearing of the blend to the one that was asked for. 0 within the arc.
	var miss := 0.0
	var speed := 0.0

	func _init(own: Dictionary, bearing: float) -> void:
		state = own
		var loops: Array = own.loops
		var middle: float = (loops[0].bearing + loops[-1].bearing) / 2.0
		var wanted := middle + angle_difference(middle, -bearing)
		var clockwise := clampf(wanted, loops[0].bearing, loops[-1].bearing)
		var at := 0
		while at + 1 < loops.size() and loops[at + 1].bearing < clockwise + 0.0001:
			at += 1
		miss = clockwise - wanted
		first = loops[at]
		second = loops[mini(at + 1, loops.size() - 1)]
		speed = first.speed
		var span: float = second.bearing - first.bearing
		if span > 0:
			# By the law of sines, these many of each velocity add up to sin(span) along the bearing.
			var of_first: float = sin(second.bearing - clockwise) / first.speed
			var of_second: float = maxf(sin(clockwise - first.bearing), 0) / second.speed
			share = of_second / (of_first + of_second)
			speed = sin(span) / (of_first + of_second)

	## A state's loop that is nearest to straight ahead.
	static func lead_of(own: Dictionary) -> Dictionary:
		return own.loops[own.lead]

	func nearest() -> Dictionary:
		return first if share < 0.5 else second


## How to travel as intended with the clips that there are.
class Course:
	## Travel may leave the line of its clips by this much. The warped stride makes up for it.
	const SLACK := deg_to_rad(8)
	## It stands under the first share of its slowest gait's speed, and goes at no more than the second of any gait's.
	const DEAD_ZONE := 0.05
	const FASTEST_PACE := 2.0
	## As logarithms of speed: by how much another gait must suit better, and the cost of turning aside by a radian.
	const LOYALTY := 0.08
	const TURNING_COST := 10.0
	## While it turns, a body on two legs travels up to this far off the way that it faces.
	const CONE := deg_to_rad(60)
	## The way that the character faces.
	var yaw := 0.0
	## Empty where it should stand.
	var state := {}
	## The bearing and the speed of the loops to play, and what is left to turn.
	var bearing := 0.0
	var speed := 0.0
	var turn := 0.0
	## The velocity that is wanted, within what the clips allow; and what it can take of that before it has turned.
	var wanted := Vector3.ZERO
	var goal := Vector3.ZERO
	var _graph: Dictionary

	func _init(graph: Dictionary) -> void:
		_graph = graph

	func bearing_of(way: Vector3) -> float:
		return angle_difference(yaw, atan2(-way.x, -way.z))

	## The best of a gait's arcs. The current half is kept while it serves, so a stick held sideways does not flip the hips.
	func choose(arcs: Array, aim: float, current: Dictionary) -> Arc:
		var best: Arc
		var least := INF
		for own: Dictionary in arcs:
			var arc := Arc.new(own, aim)
			var miss := absf(arc.miss) - (SLACK if current.get("kind") == "travel" and own.is_rear == current.is_rear else 0.0)
			if miss < least:
				least = miss
				best = arc
		return best

	## Each of the gaits is a list of arcs. Where no clip goes the way that is asked for, the character turns until one does.
	func plan(gaits: Array, velocity: Vector3, facing: Vector3, current: Dictionary) -> void:
		wanted = velocity if gaits and gaits[0][0].medium != "ground" else velocity.slide(Vector3.UP)
		speed = wanted.length()
		turn = bearing_of(facing) if facing.x or facing.z else 0.0
		state = {}
		if not gaits or speed <= DEAD_ZONE * Arc.lead_of(gaits[0][0]).speed:
			speed = 0
			wanted = Vector3.ZERO
			goal = wanted
			return
		var way := bearing_of(wanted) if wanted.x or wanted.z else turn
		var aim := angle_difference(turn, way) if facing.x or facing.z else 0.0
		var best: Arc
		var arcs: Array
		var least := INF
		for own: Array in gaits:
			var arc := choose(own, aim, current)
			var cost := absf(log(speed / arc.speed)) - (LOYALTY if current in own else 0.0)
			cost += TURNING_COST * absf(arc.miss) if absf(arc.miss) > SLACK else 0.0
			if cost < least:
				least = cost
				best = arc
				arcs = own
		var aside := best.miss if absf(best.miss) > SLACK else 0.0
		state = best.state
		bearing = aim - aside
		turn = angle_difference(bearing, way)
		speed = minf(speed, FASTEST_PACE * best.speed)
		wanted = wanted.normalized() * speed
		goal = wanted
		var at_once := choose(arcs, way, current)
		if absf(aim) > SLACK and not aside and absf(at_once.miss) <= SLACK:
			state = at_once.state
			bearing = way
			return
		var cone: float = 0.0 if state.footless else CONE / (1 + _graph.overhang)
		var excess := turn - clampf(turn, -cone, cone)
		goal = goal.rotated(Vector3.UP, -excess) * maxf(0.6 if state.footless else 0.0, cos(excess))
`;
