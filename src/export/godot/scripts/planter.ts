export const PLANTER = `## Leans the posed body, brings its hips down as far as its feet need, and takes each leg to its foot.
class Planter:
	## A game's accelerations pass 2 g, for which a body would lie flat. It leans no further than this.
	const STEEPEST := deg_to_rad(20)
	## In sizes: a foot that needs the hips to come down by the first steps, and they never do by more than the second.
	const STRAINED := 0.05
	const DEEPEST_DROP := 0.14
	## In sizes, the least rise that counts as a stair.
	const RISER := 0.04
	var body: CollisionObject3D
	## The height that the body is carried over, and the ground's rise for each unit of travel.
	var level := 0.0
	var grade := 0.0
	## How far the feet land from their places, against the lean.
	var brace := Vector3.ZERO
	var _graph: Dictionary
	var _model: Node3D
	var _pelvis: Joint
	var _feet: Array[Foot] = []
	var _passing: Passing
	var _ray := PhysicsRayQueryParameters3D.new()
	## The level direction of the lean, times its radians.
	var _tilt := Spring.new(Vector3.ZERO)
	var _pitch := Spring.new()
	## How far the hips are above their place, for a stair and for the feet.
	var _lag := Spring.new()
	var _rise := Spring.new()

	func _init(graph: Dictionary, own: CollisionObject3D, model: Node3D, nodes: Array[Joint]) -> void:
		_graph = graph
		body = own
		_model = model
		_pelvis = nodes[graph.pelvis]
		_ray.exclude = [own.get_rid()]
		for at in graph.legs.size() if null not in nodes else 0:
			_feet.append(Foot.new(graph, at, Leg.new(graph.legs[at], nodes, own.global_transform), own.global_basis))
		if _feet.size() == 2:
			_passing = Passing.new(graph, _feet[0], _feet[1])

	func reset() -> void:
		for foot in _feet:
			foot.leg.reset()

	func carry(step: Vector3) -> void:
		for foot in _feet:
			foot.carry(step)

	## What the body collides with is ground. Over a ledge or against a wall, the ground is level with the body.
	func ground_at(place: Vector3) -> Dictionary:
		var own := body.global_position
		var span: float = 0.4 * _graph.size + minf(own.distance_to(Vector3(place.x, own.y, place.z)), _graph.size) / 2
		_ray.collision_mask = body.collision_mask
		_ray.from = Vector3(place.x, own.y + span, place.z)
		_ray.to = Vector3(place.x, own.y - span, place.z)
		var hit := body.get_world_3d().direct_space_state.intersect_ray(_ray)
		return {"height": hit.position.y, "normal": hit.normal} if hit and hit.normal.y > 0.6 else {"height": own.y, "normal": Vector3.UP}

	## The shift along a foot that takes it clear of a riser, or back from hanging far over an edge.
	func foothold(middle: Vector3, along: Vector3, half: float) -> Vector3:
		var own := ground_at(middle)
		var shifts := [Vector3.ZERO, Vector3.ZERO]
		for way: Vector3 in [along, -along]:
			var rise_at := func(distance: float) -> float:
				return ground_at(middle + way * distance).height - own.height + distance * way.dot(own.normal) / own.normal.y
			var reach: float = half + 0.03 * _graph.size
			var rise: float = rise_at.call(reach)
			if absf(rise) < RISER * _graph.size:
				continue
			var edge := reach / 2
			for halving in 4:
				edge += reach / (4 << halving) * (1 if absf(rise_at.call(edge)) < RISER * _graph.size else -1)
			shifts[int(rise < 0)] -= way * maxf(0, (reach if rise > 0 else 0.75 * half) - edge)
		return shifts[0] if shifts[0] else shifts[1]

	## The body leans along gravity plus its acceleration, and takes a stair smoothly. Step is how it has just moved.
	func lean(mover: Mover, playhead: Playhead, step: Vector3, is_aloft: bool, seconds: float) -> void:
		var size: float = _graph.size
		var gone := step.slide(Vector3.UP).length()
		var unforeseen := 0.0 if is_aloft or absf(step.y) > size / 2 or playhead.state.kind == "fall" else step.y - grade * gone
		_lag.value -= unforeseen
		_lag.advance(0.0, 0.35 * _graph.tempo, seconds)
		level = body.global_position.y + _lag.value
		# The slope is learnt over a leg's length of travel.
		grade = grade * exp(-seconds / (0.4 * _graph.tempo)) if is_aloft or gone < size * seconds / 1000 else clampf(grade + unforeseen / size, -1, 1)

		var ahead := -body.global_basis.z
		var goal: Vector3 = mover.acceleration.slide(Vector3.UP) / _graph.gravity
		# A long body has legs fore and aft to brace it, and a move leans by itself.
		goal += ahead * goal.dot(ahead) * (1 / (1 + 8.0 * _graph.overhang) - 1)
		var pace := minf(1, maxf(mover.velocity.length(), mover.goal.length()) / sqrt(_graph.gravity * size))
		var most: float = 0.0 if is_aloft or playhead.move or not _feet else STEEPEST * pace / _graph.bulk
		_tilt.advance(goal.normalized() * most * tanh(goal.length() / most) if most else Vector3.ZERO, 0.16 * _graph.tempo, seconds)
		brace = Vector3.ZERO if playhead.stands else _tilt.value * -0.5 * size
		var slope := 0.0
		if playhead.state.medium != "ground":
			slope = mover.velocity.y / sqrt(pow(mover.velocity.dot(ahead), 2) + 0.02 * _graph.gravity * size)
		elif _graph.overhang and not is_aloft:
			var half: Vector3 = ahead * _graph.overhang * size
			slope = clampf((ground_at(body.global_position + half).height - ground_at(body.global_position - half).height) / (2 * half.length()), -1, 1)
		_pitch.advance(atan(slope), 0.4 * _graph.tempo, seconds)

	## No clip will lift the feet of a body that stands, so the worst placed takes a step. Half of them stay down.
	func _shuffle() -> void:
		var worst: Foot
		var most := 1.0
		for foot in _feet:
			var error := maxf(foot.offset.value.length() / (0.06 * _graph.size), absf(foot.twist.value) / deg_to_rad(15))
			if foot.progress >= 1 and foot.is_locked and error > most:
				most = error
				worst = foot
		if worst and 2 * (_feet.filter(func(foot): return foot.progress < 0.9).size() + 1) <= _feet.size():
			worst.step()

	func plant(mover: Mover, playhead: Playhead, steered: float, is_switched: bool, is_aloft: bool, seconds: float) -> void:
		var size: float = _graph.size
		var is_planted: bool = playhead.state.medium == "ground" or not playhead.move.is_empty()
		if is_planted and _passing:
			_passing.swerve(seconds)
		for foot in _feet:
			if is_planted:
				foot.aim(self, mover, playhead, steered, is_switched, is_aloft, seconds)
			else:
				foot.release()
		var tilt: Vector3 = _tilt.value
		var turn := Basis(body.global_basis.x.normalized(), _pitch.value)
		if tilt.length() > 0.0001:
			turn = Basis(Vector3.UP.cross(tilt).normalized(), tilt.length()) * turn
		var pivot := _pelvis.global().origin if _pelvis else body.global_position
		var sink: float = 0.35 * size * tilt.length_squared() - _lag.value
		_model.global_transform = Transform3D(turn, pivot - turn * pivot + Vector3.DOWN * sink) * _model.global_transform
		if not is_planted:
			return
		if playhead.stands:
			_shuffle()

		var lowest := 0.0
		# With every foot on a higher stair than the body, the hips go up to them.
		var above: float = maxf(0, _feet.map(func(foot): return foot.base.value).min() - level) if _feet and not is_aloft else 0.0
		var highest := INF
		var coming := above
		for foot in _feet:
			# On the way up, a foot that is left behind steps sooner than it drags the hips down.
			lowest = minf(lowest, (foot.base.value - level) * (1 - clampf(2 * grade, 0, 0.7)))
		for foot in _feet:
			var rise := foot.leg.rise_to_reach(foot.target)
			# A foot in the air can be drawn up instead, while the hips begin to come down for it.
			if foot.is_landing and not is_aloft:
				var need := rise - foot.lift * float(foot.base.velocity < -size / 2)
				coming = minf(coming, need if need < 0 else above)
			highest = minf(highest, (rise if rise < 0 else maxf(0, foot.base.value - level)) + 2 * foot.lift if not is_aloft else INF)
			if foot.is_locked and (rise < lowest - STRAINED * size or foot.offset.value.length() > 0.4 * size):
				foot.step()
		var before: float = _rise.value
		_rise.advance(maxf(coming, lowest - DEEPEST_DROP * size), 0.2 * _graph.tempo, seconds)
		if _rise.value > highest:
			_rise.value = minf(_rise.value, maxf(highest, maxf(lowest - DEEPEST_DROP * size, before - 1.5 * size * seconds / _graph.tempo)))
			_rise.velocity = minf(_rise.velocity, 0)
		_model.global_position.y += _rise.value
		for foot in _feet:
			foot.settle(level)
		if _passing:
			_passing.settle(body.global_position, seconds)
`;
