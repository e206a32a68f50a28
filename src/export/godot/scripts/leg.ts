export const LEG = `## One leg of the posed character, which it takes to a target.
class Leg:
	## As shares of its length: from the first it straightens ever more slowly, and never past the second, where a knee would snap.
	const SOFT := 0.93
	const STRAIGHTEST := 0.99
	## A knee that stands out by less than this share of the leg is hardly turned aside, since that would only spin the leg.
	const KNEE_LEVER := 0.2
	var has_foot: bool
	## The farthest that it may span in this frame.
	var _reach := 0.0
	var _joints: Array[Joint] = []
	var _foot: Joint
	var _rests := {}
	## In the spaces of their joints: the hinges' axes, the leg's end, and for each point of the sole its [joint, weight, place]s.
	var _axes: Array[Vector3] = []
	var _end: Vector3
	var _sole := []
	var _carriers := []

	## The graph has places in the character's space, which the transform takes to the world.
	func _init(stored: Dictionary, nodes: Array[Joint], space: Transform3D) -> void:
		var local := func(joint: Joint, place: Array) -> Vector3:
			return joint.global().affine_inverse() * space * Vector3(place[0], place[1], place[2])
		_joints.assign(stored.joints.map(func(at): return nodes[at]))
		has_foot = stored.foot >= 0
		_foot = nodes[stored.foot] if has_foot else null
		_end = local.call(_joints[-1], stored.end)
		for at in _joints.size() - 1:
			_axes.append(local.call(_joints[at], stored.axes[at]) - local.call(_joints[at], [0, 0, 0]))
		for point: Array in stored.sole:
			_sole.append(point.map(func(part):
				if nodes[part[0]] not in _carriers:
					_carriers.append(nodes[part[0]])
				return [_carriers.find(nodes[part[0]]), part[1], local.call(nodes[part[0]], part.slice(2))]
			))
		for joint: Joint in _joints + ([_foot] if has_foot else []):
			_rests[joint] = [joint.rotation(), joint.position()]

	## The tree does not write a joint that no clip moves.
	func reset() -> void:
		for joint: Joint in _rests:
			joint.pose(_rests[joint][0], _rests[joint][1])

	func hip() -> Vector3:
		return _joints[0].global().origin

	func knee() -> Vector3:
		return _joints[-1].global().origin

	func end() -> Vector3:
		return _joints[-1].global() * _end

	func foot() -> Transform3D:
		return _foot.global() if has_foot else Transform3D(Basis.IDENTITY, end())

	func sole() -> PackedVector3Array:
		var spaces := _carriers.map(func(joint): return joint.global())
		var points := PackedVector3Array()
		for parts: Array in _sole:
			var point := Vector3.ZERO
			for part: Array in parts:
				point += spaces[part[0]] * part[2] * part[1]
			points.append(point)
		return points

	func _bones() -> Array:
		var places := _joints.map(func(joint): return joint.global().origin) + [end()]
		return range(_joints.size()).map(func(at): return places[at + 1] - places[at])

	## How far the hips must rise, 0 or less, for the leg to end at a target.
	func rise_to_reach(target: Vector3) -> float:
		var length: float = _bones().reduce(func(sum, bone): return sum + bone.length(), 0.0)
		var line := hip() - target
		var free := length if _joints.size() < 2 else maxf(hip().distance_to(end()), SOFT * length)
		var give := maxf(0, STRAIGHTEST * length - free) + length / 5000
		_reach = free + give * (1 - exp(-maxf(0, line.length() - free) / give))
		return 0.0 if line.length() <= free else minf(0, sqrt(maxf(0, _reach * _reach - line.x * line.x - line.z * line.z)) - line.y)

	## From the hip to the leg's end, with each hinge folded further by an angle.
	static func _span(bones: Array, axes: Array, angle: float) -> float:
		var line: Vector3 = bones[-1]
		for at in range(axes.size() - 1, -1, -1):
			line = bones[at] + line.rotated(axes[at], angle)
		return line.length()

	## Knees turn about their own hinges only, all by one angle, which Newton's method finds.
	func _fold(span: float) -> void:
		var bones := _bones()
		var axes := range(_axes.size()).map(func(at): return (_joints[at].global().basis * _axes[at]).normalized())
		var straight := -PI
		for at in axes.size():
			straight = maxf(straight, -bones[at].signed_angle_to(bones[at + 1], axes[at]))
		var angle := 0.0
		for attempt in 8:
			var excess := _span(bones, axes, angle) - span
			if absf(excess) < span / 20000:
				break
			var slope := (_span(bones, axes, angle + 0.01) - span - excess) / 0.01
			angle = clampf(angle + clampf(excess / maxf(-slope, span / 100), -0.4, 0.4), minf(straight, 0), 2.4)
		for at in range(axes.size() - 1, -1, -1):
			_joints[at + 1].nudge(Basis(axes[at], angle))

	## Ends the leg at a target, as far as it reaches, with its knee turned by an angle and moved aside, and its foot as in a basis.
	func solve(target: Vector3, twist: float, aside: Vector3, basis: Basis, extra := 0.0) -> void:
		var ankle := foot().origin - end()
		var line := (target - hip()).limit_length(_reach + extra)
		if _joints.size() > 1:
			_fold(line.length())
		var turned := Basis(Vector3.UP, twist)
		var from := (turned * (end() - hip())).normalized()
		# Godot's own arc between two directions is none at all under about a quarter of a degree.
		var across := from.cross(line.normalized())
		var arc := Quaternion(across.x, across.y, across.z, 1.00001 + from.dot(line.normalized())).normalized()
		# A leg with no knee shortens by sliding into its socket.
		var slide := line - line.normalized() * hip().distance_to(end()) if _joints.size() < 2 else Vector3.ZERO
		turned = Basis(arc) * turned
		if aside and _joints.size() > 1:
			var across_knee := line.normalized().cross(turned * (_joints[1].global().origin - hip()))
			turned = turned.rotated(line.normalized(), atan(aside.dot(across_knee) / (across_knee.length_squared() + pow(KNEE_LEVER * _reach, 2))))
		_joints[0].nudge(turned, slide)
		if has_foot:
			_foot.nudge(basis * foot().basis.inverse(), Vector3.ZERO if _foot.is_within(_joints[-1]) else end() + ankle - foot().origin)
`;
