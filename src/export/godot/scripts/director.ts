export const DIRECTOR = `## Decides what the character plays next. Nothing waits: a clip is entered at once, wherever its feet fit best.
class Director:
	## A bearing that is further off than the first is switched to, and a move is kept while the turn is within the second of its own.
	const SWEEP := deg_to_rad(70)
	const VEER := deg_to_rad(40)
	## A standing character pivots for a turn of more than the first, and begins a loop that turns for more than the second.
	const PIVOT_ANGLE := deg_to_rad(60)
	const TURN_ANGLE := deg_to_rad(25)
	## A move suits a speed and a response that are within these factors of its own.
	const SAME_PACE := 1.35
	const SAME_RESPONSE := 1.7
	## A move is entered within this many of a person's seconds of its start. A shift is, only if the feet fit better than this.
	const ENTRY := 0.1
	const GOOD_FIT := 0.03
	## A standing jump leaves the ground within this share of the response.
	const WIND_UP := 0.28
	## A person's hips take this many times as long to swing from one twin to the other as the pose does to take up any other clip.
	const TWIN_SLOWNESS := 1.2
	## Under this share of its speed, a swimmer or a flier holds itself as it does at rest.
	const DRIFTING := 0.25

	## Of the present variant: the speed of each gait, the names of those that are chosen by speed, and where it rests.
	var speeds := {}
	var usual := []
	var rest := {}
	var is_airborne := false
	var is_afloat := false
	var flier: Flier
	var _graph: Dictionary
	var _playhead: Playhead
	var _course: Course
	var _mover: Mover
	var _variant = null
	var _set := {}
	var _was_airborne := false
	var _spread := 0.0
	## Seconds until a jump leaves the ground.
	var _wind_up := INF

	func _init(graph: Dictionary, playhead: Playhead, course: Course, mover: Mover) -> void:
		_graph = graph
		_playhead = playhead
		_course = course
		_mover = mover
		flier = Flier.new(graph, playhead, mover)
		take_up("", false)

	static func _is_near(a: float, b: float, factor: float) -> bool:
		return a < factor * b and b < factor * a

	func take_up(variant: String, is_off_floor: bool) -> void:
		is_airborne = is_off_floor and not is_afloat and not flier.is_under_way()
		if variant == _variant:
			return
		_variant = variant
		if variant not in _graph.variants:
			push_error("There is no variant %s. Bake it with --variant." % variant)
		_set = _graph.variants.get(variant, _graph.variants[""])
		usual = _set.usual
		rest = _graph.states[_set.rest]
		speeds = {}
		for gait: String in _set.gaits:
			speeds[gait] = _course.choose(_arcs_of(gait), 0, {}).speed

	func _arcs_of(gait: String) -> Array:
		return _set.gaits[gait].map(func(key): return _graph.states[key])

	## Side steps may be slower than forward ones.
	func speed_towards(gait: String, way: Vector3, facing: Vector3) -> float:
		var aim := angle_difference(_course.bearing_of(facing), _course.bearing_of(way)) if facing else 0.0
		return _course.choose(_arcs_of(gait), aim, _playhead.state).speed if gait in speeds else 0.0

	func _gaits_for(gait: String) -> Array:
		return [gait] if gait in speeds else usual

	## Whether it flies, and is asked for a gait on the ground.
	func must_land(gait: String) -> bool:
		return _playhead.state.medium == "air" and "fly" in speeds and _arcs_of(_gaits_for(gait)[0])[0].medium != "air"

	func direct(velocity: Vector3, facing: Vector3, gait: String, follows: bool) -> void:
		var gaits := _gaits_for(gait)
		if gaits == ["fly"] and "glide" in speeds and flier.glides(velocity):
			gaits = ["glide"]
		_course.plan(gaits.map(_arcs_of), velocity, facing, _playhead.state)
		var wanted := _course.state
		var own: Dictionary = wanted if wanted else _arcs_of(gait)[0] if gait in speeds else rest
		var idle: Dictionary = _graph.states[own.idle] if own.idle else rest
		if wanted and own.medium != "ground" and own.idle and _course.speed < DRIFTING * Arc.lead_of(own).speed:
			wanted = {}
		var next := wanted if wanted else idle
		if not (flier.is_under_way() or _is_jumping() or (_playhead.move and _goes_on(next)) or _changes_medium(next)):
			if wanted:
				_travel(wanted, follows)
			else:
				_stand(idle)
		is_afloat = _playhead.state.medium != "ground"

	func _changes_medium(next: Dictionary) -> bool:
		var medium: String = _playhead.state.medium
		var from: Dictionary = _arcs_of("fly")[0] if medium == "air" and "fly" in speeds else rest
		return next.medium != medium and from.medium == medium and flier.begin(from, next.medium)

	## The hips swing right round between twins and the feet swap lanes, which the legs allow only while they are opening.
	func _may_change_twin() -> bool:
		if _graph.legs.size() != 2:
			return true
		var before := _spread
		_spread = _playhead.spread()
		var swings := [0, 1].map(func(leg): return _playhead.swing_of(leg).x)
		var lands_soon := swings.any(func(until): return until > 0 and until < 0.15 * _graph.tempo * _graph.bulk)
		return (_spread > maxf(before, 0.15) and not lands_soon) or absf(Arc.new(_playhead.state, _playhead.bearing.value).miss) > PI / 3

	## Whether the move still leads where the character is meant to go.
	func _goes_on(wanted: Dictionary) -> bool:
		var astray := absf(angle_difference(_playhead.turn_ahead, _course.turn))
		if _playhead.is_over() or wanted.name != _playhead.move.to:
			return false
		if _playhead.move.kind == "pivot":
			return astray < VEER or _course.turn * _playhead.turn_ahead >= 0
		if not _course.state:
			return astray < PIVOT_ANGLE
		return astray < VEER and absf(_course.bearing) < Course.SLACK and _is_near(_course.speed, Arc.lead_of(wanted).speed, SAME_PACE)

	## Begins the best of the moves of one kind from the present state to another, if any suits.
	func _try_move(kind: String, target: Dictionary) -> bool:
		var best := {}
		var least := Vector2(0, GOOD_FIT if kind == "shift" else INF)
		for move: Dictionary in _graph.moves.values():
			var angle: float = move.turns[-1]
			var misfit := absf(angle_difference(angle, _course.turn))
			if move.kind != kind or move.from != _playhead.state.name or move.to != target.name:
				continue
			# A reversal changes the velocity by twice as much, and takes longer than the response that it was planned to.
			var is_as_quick := _is_near(_graph.response if kind == "cut" else move.response, _mover.response, SAME_RESPONSE)
			if misfit > (PI / 2 if kind == "pivot" else 1.2 * VEER) or not (is_as_quick or kind == "pivot"):
				continue
			# The tail of a stop only settles, and would not bring the feet down from a stride.
			if kind == "stop" and _mover.to_rest.length() < move.distance[-1] / 3:
				continue
			var from := Playhead.time_at(move, move.distance[-1] - _mover.to_rest.length()) if kind == "stop" else 0.0
			var fit := _playhead.fit(move, from, from + (0.0 if _playhead.stands else ENTRY * _graph.tempo))
			fit.y += misfit + absf(_course.turn - angle) / 100 if angle else 0.0
			if fit.y < least.y:
				least = fit
				best = move
		if not best:
			return false
		_playhead.begin(best, least.x)
		if kind == "cut":
			_playhead.rate = _graph.response / _mover.response
		if kind in ["cut", "pivot"]:
			var ahead := _playhead.turn_ahead
			_playhead.stretch = clampf(1 + angle_difference(ahead, _course.turn) / ahead, 0.5, 1.5)
			_playhead.turn_ahead *= _playhead.stretch
		return true

	func _travel(wanted: Dictionary, follows: bool) -> void:
		var state := _playhead.state
		var speed := _mover.velocity.length()
		var strides: bool = not _playhead.move and not _playhead.stands and state.kind == "travel"
		var sweeps := strides and absf(angle_difference(_playhead.bearing.value, _course.bearing)) < SWEEP
		var may_change_twin := _may_change_twin()
		if absf(_course.bearing) < Course.SLACK and _is_near(_course.speed, Arc.lead_of(wanted).speed, SAME_PACE) and not follows:
			var is_in_stride := strides and _is_near(speed, Arc.lead_of(state).speed, SAME_PACE) and absf(_playhead.bearing.value) < Course.SLACK
			if state.kind == "idle" and speed < _course.speed / 4 and _try_move("start", wanted):
				return
			if is_in_stride and _try_move("cut" if state.name == wanted.name else "shift", wanted):
				return
		# A faster gait is kept while the body is still much too fast for the slower one.
		if sweeps and (state.name == wanted.name or (state.gait != wanted.gait and speed > 1.7 * maxf(_course.speed, Arc.lead_of(wanted).speed))):
			return
		var is_twin: bool = sweeps and state.gait == wanted.gait and state.is_rear != wanted.is_rear
		if is_twin and not may_change_twin:
			return
		var arc := Arc.new(wanted, _course.bearing)
		var joins: bool = _playhead.is_over() and _playhead.move.to == wanted.name
		_playhead.stride(arc, _course, _playhead.move.phase * wanted.cycle if joins else _playhead.fit(arc.nearest(), 0, wanted.cycle).x)
		if is_twin:
			_playhead.slowness = TWIN_SLOWNESS * _graph.bulk

	func _stand(idle: Dictionary) -> void:
		var state := _playhead.state
		var move := _playhead.move
		if state.kind == "travel" and not _playhead.stands:
			var is_ahead: bool = move.kind != "cut" if move else absf(_playhead.bearing.value) < VEER
			if is_ahead and _mover.velocity.length() * SAME_PACE * SAME_PACE > Arc.lead_of(state).speed and _try_move("stop", idle):
				return
			# With no stop to play, it strides on until its feet can reach the place where it will stand.
			if not move and _mover.to_rest.length() > Playhead.REACH * _graph.size / (10 if state.footless else 1):
				return
		if state.kind == "turn" and _course.turn / Arc.lead_of(state).turn_rate > 0.05:
			return
		if state.name != idle.name or not _playhead.stands:
			_playhead.stand(idle, move.phase * idle.cycle if _playhead.is_over() and move.to == idle.name else 0.0)
		elif absf(_course.turn) > TURN_ANGLE and not (absf(_course.turn) > PIVOT_ANGLE and _try_move("pivot", idle)):
			for key: String in _set.turns if idle.name == rest.name else []:
				if Arc.lead_of(_graph.states[key]).turn_rate * _course.turn > 0:
					_playhead.enter(_graph.states[key], 0)

	## Of the moves that run at about the body's speed, the one whose feet fit best; or else one that stands.
	func _choose(keys: Array) -> Dictionary:
		var best := {}
		var least := INF
		for move: Dictionary in keys.map(func(key): return _graph.moves[key]):
			var cost := 0.5
			var target: Dictionary = _graph.states[move.to]
			if target.kind == "travel":
				if not _course.state or absf(_course.bearing) > PI / 4:
					continue
				cost = absf(log(_mover.velocity.length() / Arc.lead_of(target).speed)) + _playhead.fit(move, move.flight[0], move.flight[0]).y / 10
			if cost < least:
				least = cost
				best = move
		return best

	## Asks for a jump. A standing character dips first.
	func jump() -> void:
		if _wind_up < INF or is_afloat:
			return
		_wind_up = 0
		if _playhead.stands and _set.take_offs:
			var move: Dictionary = _graph.moves[_set.take_offs[0]]
			_wind_up = minf(WIND_UP * _mover.response, move.flight[0])
			_playhead.begin(move, maxf(0, move.flight[0] - 2 * _wind_up))
			_playhead.rate = maxf(1, (move.flight[0] - _playhead.time) / maxf(_wind_up, 0.001))

	## Whether the jump leaves the ground in this step.
	func launches(seconds: float) -> bool:
		_wind_up -= seconds
		if _wind_up > 0:
			return false
		_wind_up = INF
		return true

	## Chooses the clips for leaving the ground and for coming back to it. Gives whether nothing else may interrupt.
	func _is_jumping() -> bool:
		var flies: bool = is_airborne and _set.fall != ""
		var move := _playhead.move
		if flies and not _was_airborne and move.get("to") != _set.fall:
			var leap := _choose(_set.jumps)
			var runs: bool = leap and _graph.states[leap.from].kind == "travel"
			move = leap if runs else _graph.moves[_set.take_offs[0]] if _set.take_offs else {}
			if move:
				_playhead.begin(move, move.flight[0])
				_playhead.is_lifted = runs
				_playhead.rate = 0.6 if runs else 1.0
		elif flies:
			# A leap gives way to the fall shortly before it would land.
			var goes_on: bool = _playhead.time < lerpf(move.flight[0], move.flight[1], 0.95) if _playhead.is_lifted else _playhead.state.name == _set.fall
			if not goes_on or _playhead.is_over():
				_playhead.enter(_graph.states[_set.fall], 0)
		elif _was_airborne:
			# A leap has a landing of its own, on the foot that it has forward.
			var is_own := _playhead.is_lifted and not _course.state.is_empty()
			move = move if is_own else _choose(_set.landings)
			if move and _course.state.is_empty() != (_graph.states[move.to].kind == "travel"):
				_playhead.begin(move, move.flight[1] if is_own or move.flight[0] == 0 else 0.0)
		_was_airborne = flies
		return flies or _wind_up < INF
`;
