export const PLAYHEAD = `## What is playing, and how far it has got. It sets the time of the AnimationTree, whose own transitions it does not use.
class Playhead:
	## A move is played no slower and no faster than this to match a distance.
	const RATES := [0.6, 1.6]
	## The same for a loop: on feet, in water, and in the air, where wings must go on bearing the body.
	const LOOP_RATES := {"ground": [0.05, 2.4], "water": [0.4, 2.0], "air": [0.9, 1.4]}
	## A person's seconds: for a move to catch up with its distance, and for the loops to take up a new bearing.
	const CATCH_UP := 0.1
	const EASE := 0.18
	## Legs that are setting off work as for this share of the speed that is wanted.
	const EAGERNESS := 0.7
	## In sizes: the feet reach ahead of the body by no more than this.
	const REACH := 0.45
	## Seconds short of a move's end, at which the tree would go on by itself.
	const LAST := 0.002

	## The state that it is in, or that its move leads to, and whether it rests there.
	var state := {}
	var stands := true
	var move := {}
	## The loop or move with the most weight, and the seconds into it.
	var clip := {}
	var time := 0.0
	## Seconds of the clip in a second. For a start the distance gone sets it, and for a stop the distance left.
	var rate := 1.0
	## The factor by which the move's turn is stretched; the radians that the clips turned in this step, and have yet to.
	var stretch := 1.0
	var turned := 0.0
	var turn_ahead := 0.0
	## How many times as long as usual the pose takes to follow the last switch.
	var slowness := 1.0
	var bearing := Spring.new()
	## The share of its own length that the stride has.
	var stride_share := 1.0
	## The velocity that would keep the clips' feet still, and how far from their places in the clips the feet should land.
	var clip_velocity := Vector3.ZERO
	var shift := Vector3.ZERO
	## Whether physics gives a jump its height, and how much of that is then to be taken out of the clip.
	var is_lifted := false
	var drop := 0.0
	var _graph: Dictionary
	var _tree: AnimationTree
	var _mover: Mover
	var _speed := Spring.new()
	## What is left of an earlier clip's drop, which decays as the pose's own difference does.
	var _dropped := Spring.new()
	var _arc_rate := 0.0
	var _inertia: float
	var _gone := 0.0
	var _is_cued := true

	func _init(graph: Dictionary, tree: AnimationTree, mover: Mover, inertia: float) -> void:
		_inertia = inertia
		_graph = graph
		_tree = tree
		_mover = mover

	## The entry of a list over a clip's duration, at a time.
	static func sample(list: Array, share: float, part := -1) -> float:
		var along := clampf(share, 0, 1) * (list.size() - 1)
		var at := mini(int(along), list.size() - 2)
		return lerpf(list[at], list[at + 1], along - at) if part < 0 else lerpf(list[at][part], list[at + 1][part], along - at)

	## Distance matching: the first time at which a move has gone so far.
	static func time_at(own: Dictionary, gone: float) -> float:
		var at := clampi(own.distance.bsearch(gone), 1, own.distance.size() - 1)
		var span: float = maxf(own.distance[at] - own.distance[at - 1], 0.000001)
		return own.duration * (at - 1 + clampf((gone - own.distance[at - 1]) / span, 0, 1)) / (own.distance.size() - 1)

	static func speed_at(own: Dictionary, at: float) -> float:
		var spans: int = own.distance.size() - 1
		var span := mini(int(spans * at / own.duration), spans - 1)
		return (own.distance[span + 1] - own.distance[span]) * spans / own.duration

	func enter(next: Dictionary, at: float) -> void:
		state = next
		clip = Arc.lead_of(next)
		time = at
		move = {}
		_dropped.value = drop
		_dropped.velocity += _arc_rate
		_arc_rate = 0
		stands = false
		is_lifted = false
		rate = 1
		stretch = 1
		slowness = 1
		stride_share = 1
		turn_ahead = 0
		_is_cued = false

	## With no idle, it holds the moment of a gait at which the feet pass each other.
	func stand(rest: Dictionary, at := 0.0) -> void:
		enter(rest, at if rest.kind == "idle" else Arc.lead_of(rest).passing)
		stands = true
		if rest.kind == "travel":
			_blend(Arc.new(rest, 0), 1)

	func stride(aimed: Arc, course: Course, at: float) -> void:
		enter(aimed.state, at)
		bearing = Spring.new(0.0)
		bearing.value = course.bearing
		_speed = Spring.new(0.0)
		_speed.value = maxf(_mover.velocity.length(), EAGERNESS * course.speed)
		_blend(aimed, _share_of(_speed.value / aimed.speed, 0))

	func begin(next: Dictionary, at: float) -> void:
		enter(_graph.states[next.to], at)
		move = next
		clip = next
		_gone = sample(next.distance, at / next.duration)
		turn_ahead = next.turns[-1] - sample(next.turns, at / next.duration)

	func is_over() -> bool:
		return not move.is_empty() and time >= move.duration - 2 * LAST

	## Has the tree show what was last entered, if it does not yet.
	func cue() -> bool:
		if _is_cued:
			return false
		_is_cued = true
		_tree["parameters/playback"].start(move.name if move else state.name)
		_tree.advance(0)
		_tree.advance(minf(time, clip.duration - LAST))
		return true

	## Below a loop's own speed the cadence and the stride fall alike, as people's do, and on a slope the stride shortens.
	func _share_of(pace: float, grade: float) -> float:
		return 1.0 if state.footless or not state.idle else clampf(sqrt(pace), 0.05, 1) / (1 + 0.9 * absf(grade))

	func _blend(aimed: Arc, share: float) -> void:
		stride_share = share
		clip = aimed.nearest()
		var point := Vector2(aimed.first.position[0], aimed.first.position[1]).lerp(Vector2(aimed.second.position[0], aimed.second.position[1]), aimed.share)
		_tree["parameters/%s/blend_position" % state.name] = point * share if state.loops.size() > 1 else share

	func _stride(course: Course, seconds: float, grade: float) -> void:
		if course.state:
			bearing.advance(bearing.value + angle_difference(bearing.value, course.bearing), EASE * _graph.tempo, seconds)
		_speed.advance(maxf(_mover.velocity.length(), EAGERNESS * course.speed), EASE * _graph.tempo / 2, seconds)
		var aimed := Arc.new(state, bearing.value)
		var pace := maxf(0, _mover.velocity.length() if state.footless else _speed.value) / aimed.speed
		var share := _share_of(pace, grade)
		rate = clampf(pace / share, LOOP_RATES[state.medium][0], LOOP_RATES[state.medium][1])
		clip_velocity = Vector3.FORWARD.rotated(Vector3.UP, course.yaw + bearing.value - aimed.miss) * aimed.speed * share * rate
		_blend(aimed, share)

	## Gives the time to go on to. The rate follows the distance smoothly, since a jerky one would show in the legs.
	func _play(course: Course, seconds: float) -> float:
		if move.kind in ["start", "stop", "shift"] and _graph.states[move.from].medium == state.medium:
			var left: float = move.distance[-1] - sample(move.distance, time / move.duration)
			_gone = move.distance[-1] - _mover.to_rest.length() if move.kind == "stop" else _gone + _mover.step.slide(Vector3.UP).length()
			var has_arrived: bool = move.kind == "stop" and maxf(left, _mover.to_rest.length()) < 0.03 * _graph.size
			var late := 0.0 if has_arrived else time_at(move, _gone) - time - seconds
			rate = clampf(1 + late / (CATCH_UP * _graph.tempo), RATES[0], RATES[1])
			# The feet land where the body will come to rest, wherever the clip's does.
			if move.kind == "stop":
				shift = _mover.to_rest - Vector3.FORWARD.rotated(Vector3.UP, course.yaw) * left
		elif move.flight and time >= move.flight[0] and not is_lifted:
			rate = 1
		var next := clampf(time + rate * seconds, time, maxf(time, move.duration - LAST))
		var turn := sample(move.turns, next / move.duration)
		turned = stretch * (turn - sample(move.turns, time / move.duration))
		turn_ahead = stretch * (move.turns[-1] - turn)
		if is_lifted:
			var height: float = _graph.gravity / 2 * maxf(0, (next - move.flight[0]) * (move.flight[1] - next))
			_arc_rate = _graph.gravity * rate * ((move.flight[0] + move.flight[1]) / 2 - next) if height else 0.0
			drop += height
		return next

	func advance(course: Course, seconds: float, grade: float) -> void:
		clip_velocity = Vector3.ZERO
		shift = _mover.to_rest if stands else Vector3.ZERO
		turned = 0
		_dropped.advance(0.0, _inertia, seconds)
		drop = _dropped.value
		if stands:
			rate = float(state.kind == "idle")
		elif not move and state.kind == "travel":
			_stride(course, seconds, grade)
		elif not move:
			turned = Arc.lead_of(state).turn_rate * seconds
		var next := _play(course, seconds) if move else time + rate * seconds
		_tree.advance(next - time)
		time = next if move else fmod(next, clip.duration)
		shift = shift.slide(Vector3.UP).limit_length(REACH * _graph.size)

	## Seconds of the clip until a leg is next down, and since it last was. Both are 0 in a contact.
	func swing_of(leg: int) -> Vector2:
		var swing := Vector2.ZERO if stands else Vector2.INF
		for contact: Array in clip.contacts[leg]:
			for lap in [0] if move else [-1, 0, 1]:
				var at: float = time + lap * clip.duration
				if at >= contact[0] - 0.001 and at <= contact[1] + 0.001:
					return Vector2.ZERO
				swing = swing.min(Vector2(contact[0] - at, INF) if at < contact[0] else Vector2(INF, at - contact[1]))
		return swing

	## On two legs: how many sizes the clip has the left foot to the left of the right one.
	func spread() -> float:
		return sample(clip.feet, time / clip.duration, 4) - sample(clip.feet, time / clip.duration, 0)

	## How far a leg's end will go in some seconds of the clip, in the character's space.
	func foresee(leg: int, seconds: float) -> Vector3:
		var places := [time, minf(time + seconds, clip.duration) if move else fmod(time + seconds, clip.duration)].map(
			func(at): return Vector3(sample(clip.feet, at / clip.duration, 4 * leg), 0, -sample(clip.feet, at / clip.duration, 4 * leg + 1)))
		return (places[1] - places[0]) * stride_share * _graph.size

	## The time within a span of a clip at which its feet are most like the present ones, and how ill they fit then.
	func fit(other: Dictionary, from: float, to: float) -> Vector2:
		var best := Vector2(from, INF)
		var count: int = clip.feet[0].size()
		var wanted := [0.0, 0.08].map(func(ahead): return range(count).map(
			func(part): return sample(clip.feet, fmod((time + (0.0 if stands else ahead)) / clip.duration, 1), part)))
		for step in int((to - from) * 60) + 1:
			var at := from + step / 60.0
			var cost := 0.0
			for soon in 2:
				for part in count:
					cost += pow(sample(other.feet, fmod((at + 0.08 * soon) / other.duration, 1), part) - wanted[soon][part], 2)
			cost /= maxf(1, 2 * _graph.legs.size())
			if cost < best.y:
				best = Vector2(at, cost)
		return best
`;
