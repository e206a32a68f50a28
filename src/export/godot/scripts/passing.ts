export const PASSING = `## On two legs, swerves a free foot so that its shin goes round the other and not through it.
class Passing:
	## A person's seconds: how far ahead a meeting is foreseen, at so many moments, and for a foot to go back to its own line.
	const HORIZON := 0.1
	const MOMENTS := 8
	const RETURN := 0.25
	## The shin goes only part of the way that the foot and the knee are asked to.
	const GAIN := 1.3
	## Sizes in a person's second squared.
	const HARDEST := 150.0
	## As multiples of the distance at which shins pass: the widest swerve, and where they touch and are pushed apart.
	const WIDEST := 2.5
	const CONTACT := 0.6
	const SHOVES := 3
	## In sizes: a foot that is this high takes half of the swerve.
	const LOW := 0.06
	var _graph: Dictionary
	var _left: Foot
	var _right: Foot
	var _apart: float
	## From the body: the left knee and ankle and then the right ones, as the last frame left them, and their velocities.
	var _points := []
	var _velocities := []
	## How much farther the left foot is from the right one than it would be, and the velocity of that.
	var _swerve := Vector3.ZERO
	var _swerving := Vector3.ZERO

	func _init(graph: Dictionary, left: Foot, right: Foot) -> void:
		_graph = graph
		_left = left
		_right = right
		_apart = clampf(0.55 * left.leg.hip().distance_to(right.leg.hip()), 0.08 * graph.size, 0.11 * graph.size)

	## The least vector from the right shin to the left one. Godot's own search takes a small body's shins for points.
	func _between(ends: Array) -> Vector3:
		var size: float = _graph.size
		var nearest := Geometry3D.get_closest_points_between_segments(ends[0] / size, ends[1] / size, ends[2] / size, ends[3] / size)
		return (nearest[0] - nearest[1]) * size

	## Adds the velocity that clears the worst meeting ahead, in the time that is left until it.
	func _dodge(seconds: float) -> void:
		var interval: float = HORIZON * _graph.tempo / MOMENTS
		var passing: Vector3 = _velocities[0] + _velocities[1] - _velocities[2] - _velocities[3]
		var least := Vector3.INF
		var soonest := seconds
		for moment in MOMENTS:
			var time := seconds + moment * interval
			var away := _between(range(4).map(func(at): return _points[at] + _velocities[at] * time))
			# They may be nearer between two moments than at either.
			if passing:
				away += passing * clampf(-away.dot(passing) / passing.length_squared(), -interval / 4, interval / 4)
			if away.length() < least.length():
				least = away
				soonest = time
		var most: float = HARDEST * _graph.size * seconds / pow(_graph.tempo, 2)
		_swerving += least.slide(Vector3.UP).normalized() * clampf(GAIN * (_apart - least.length()) / soonest, 0, most)

	## Says how far each foot and each knee should go aside in this frame.
	func swerve(seconds: float) -> void:
		var frequency: float = Spring.NINE_TENTHS / (RETURN * _graph.tempo)
		_swerving = (_swerving - _swerve * frequency * frequency * seconds) / (1 + 2 * frequency * seconds)
		if _velocities:
			_dodge(seconds)
		# It slows as it nears its widest, since a hard stop there would jerk the leg.
		var fastest := maxf(0, WIDEST * _apart - _swerve.length()) / maxf(seconds, 0.04 * _graph.tempo)
		_swerving -= _swerve.normalized() * maxf(0, _swerving.dot(_swerve.normalized()) - fastest)
		_swerve += _swerving * seconds
		# The higher a foot, the more of the way it goes. A knee can turn aside over a foot that is held.
		var total: float = _left.lift + _right.lift + LOW * _graph.size
		_left.swerve = _swerve * _left.lift / total
		_right.swerve = -_swerve * _right.lift / total
		_left.knee_shift = _swerve / 2
		_right.knee_shift = -_swerve / 2

	func _shins(origin: Vector3) -> Array:
		return [_left.leg.knee(), _left.leg.end(), _right.leg.knee(), _right.leg.end()].map(func(point): return point - origin)

	## Once the legs are posed: parts shins that have met all the same, and takes note of them. The body is at the origin.
	func settle(origin: Vector3, seconds: float) -> void:
		var higher := _left if _left.lift > _right.lift else _right
		var ends := _shins(origin)
		for shove in 0 if higher.is_locked else SHOVES:
			var away := _between(ends)
			if away.length() >= CONTACT * _apart:
				break
			away = away.slide(Vector3.UP).normalized() * GAIN * (CONTACT * _apart - away.length())
			_swerve += away
			higher.shove(away if higher == _left else -away)
			ends = _shins(origin)
		_velocities = range(4).map(func(at): return (ends[at] - _points[at]) / seconds) if _points else []
		_points = ends
`;
