export const FOOT = `## Decides where one foot goes: it stays where it was put down, and otherwise goes where the clips, warped, have it.
class Foot:
	## In sizes: a sole is held under the first height, and swings over the ground at the second or more.
	const HELD := 0.007
	const CLEARANCE := 0.015
	## A held foot turns on its ball once the body has turned this far over it.
	const WIDEST_TWIST := deg_to_rad(40)
	## A person's seconds: for a free foot to get back to its place, to rise to a stair, and for a step that no clip has.
	const RETURN := 0.16
	const CLIMB := 0.1
	const STEP := 0.24
	var leg: Leg
	var is_locked := false
	## Whether it is nearer to its next contact than to its last.
	var is_landing := false
	## The share that is done of a step that no clip has, or 1.
	var progress := 1.0
	## Where the leg should end, and how high its sole should then be.
	var target := Vector3.ZERO
	var lift := 0.0
	## How far it is from its place in the clips, and how far it is turned from there.
	var offset := Spring.new(Vector3.ZERO)
	var twist := Spring.new()
	## How far it and its knee go out of their way, to miss the other leg.
	var swerve := Vector3.ZERO
	var knee_shift := Vector3.ZERO
	## Where the last frame left the sole's points.
	var before := PackedVector3Array()
	## The height of the ground from which it is lifted.
	var base := Spring.new()
	var _graph: Dictionary
	var _index: int
	var _basis: Basis
	## The plane that it stands on, or swings over.
	var _ground := Vector3.ZERO
	var _normal := Vector3.UP
	## The shift that keeps it on one stair.
	var _nudge := Spring.new(Vector3.ZERO)
	var _wanted_nudge := Vector3.ZERO
	## From the leg's end to the middle of the sole, in the character's space, and half the sole's length.
	var _middle: Vector3
	var _half: float
	var _warp := Vector3.ZERO
	## From 0 in a swing to 1 in a contact.
	var _grip := 1.0

	func _init(graph: Dictionary, index: int, own: Leg, space: Basis) -> void:
		_graph = graph
		_index = index
		leg = own
		var points := own.sole() * Transform3D(space, own.end())
		var box := AABB(points[0], Vector3.ZERO)
		for point in points:
			box = box.expand(point)
		_middle = box.get_center().slide(Vector3.UP)
		_half = box.get_longest_axis_size() / 2

	## Leaves it to the clips, until it is next aimed.
	func release() -> void:
		is_locked = false
		before.clear()
		offset = Spring.new(Vector3.ZERO)
		_grip = 0

	func step() -> void:
		progress = 0.0 if progress >= 1 else progress

	## Stride and heading are warped at once: the foot trails by as many seconds of the real travel as it did of the clips'.
	func _warp_of(end: Vector3, body: Transform3D, mover: Mover, playhead: Playhead) -> Vector3:
		var own := playhead.clip_velocity
		if not own:
			return playhead.shift
		var home: Array = playhead.clip.homes[_index]
		var trail := (body * Vector3(home[0], 0, -home[1]) - end).dot(own) / own.length_squared()
		# The feet's lanes turn with the travel, or they would close up: by half the sine of twice its angle from the clips'.
		var miss := own.cross(mover.velocity).y * own.dot(mover.velocity) / own.length_squared() / maxf(mover.velocity.length_squared(), own.length_squared() / 4)
		var lane := (end + own * trail - body.origin).slide(Vector3.UP)
		return ((own - mover.velocity) * trail).slide(Vector3.UP).limit_length(0.6 * _graph.size) + lane.rotated(Vector3.UP, miss) - lane

	## Sets the target, from the pose as the clips have it.
	func aim(planter: Planter, mover: Mover, playhead: Playhead, steered: float, is_switched: bool, is_aloft: bool, seconds: float) -> void:
		var size: float = _graph.size
		var tempo: float = _graph.tempo
		var yaw := planter.body.global_rotation.y
		var end := leg.end()
		var sole := leg.sole()
		var swing := playhead.swing_of(_index) / maxf(playhead.rate, 0.05)
		var warp := _warp_of(end, planter.body.global_transform, mover, playhead) + planter.brace
		if is_switched:
			offset.value += _warp - warp
			# A foot in the air that the new clips have down finishes its swing first.
			if not is_locked and not swing and offset.value.length() > 0.1 * size:
				progress = 0.5
		_warp = warp
		var was: Vector3 = offset.value
		offset.advance(Vector3.ZERO, RETURN * tempo, seconds)
		var place: Vector3 = end + warp + offset.value + swerve
		var way := Vector3.ZERO
		if swing.x > 0 and swing.x < INF and not is_aloft:
			way = planter.body.global_basis * playhead.foresee(_index, swing.x * playhead.rate) + mover.velocity.slide(Vector3.UP) * swing.x
			if swing.x > 0.06 * tempo:
				_wanted_nudge = planter.foothold(place + way + _middle.rotated(Vector3.UP, yaw), -planter.body.global_basis.z, _half)
		elif is_locked:
			_wanted_nudge = Vector3.ZERO
		if not is_locked:
			_nudge.advance(_wanted_nudge, CLIMB * tempo, seconds)
		warp += _nudge.value
		place += _nudge.value

		var height := INF
		for point in sole:
			height = minf(height, point.y - planter.body.global_position.y)
		progress = minf(1, progress + seconds / (STEP * tempo))
		_grip = move_toward(_grip, 0.0 if is_aloft else 1 - clampf(minf(swing.x, swing.y) / (0.04 * tempo), 0, 1), seconds / (0.05 * tempo))
		lift = maxf(CLEARANCE * size, height) * (1 - _grip) + 0.06 * size * pow(sin(PI * progress), 2)
		var lands := swing.x < 0.04 and progress > 0.5 and not before.is_empty() and _height_of(before[_lowest_of(before)]) < 2 * HELD * size
		is_locked = not is_aloft and lift < HELD * size and (lands or (is_locked and swing.y < 0.1 * tempo))
		is_landing = not is_locked and swing.x <= swing.y and progress >= 1
		if is_locked and leg.has_foot:
			twist.value = clampf(twist.value - steered, -WIDEST_TWIST, WIDEST_TWIST)
		else:
			twist.advance(0.0, RETURN * tempo, seconds)
		var below := planter.ground_at(_ground if is_locked else place)
		_normal = _normal.lerp(Vector3.UP if is_aloft else below.normal, 1 - exp(-seconds / (0.03 * tempo))).normalized()
		var turn := Basis(Quaternion(Vector3.UP, _normal)) * Basis(Vector3.UP, twist.value) if leg.has_foot else Basis.IDENTITY
		_basis = turn * leg.foot().basis

		# The point that would touch first. A free foot's ground is a plane as high as the highest stair under it, or ahead.
		var anchor := 0
		var look: Vector3 = (way + _wanted_nudge - _nudge.value).limit_length(0.6 * size) if way else way
		var ahead := -INF
		if is_locked:
			_ground.y = below.height
		else:
			_ground = Vector3(place.x, planter.level if is_aloft else -INF, place.z)
		for at in sole.size():
			sole[at] = turn * (sole[at] - end)
			anchor = at if sole[at].dot(_normal) < sole[anchor].dot(_normal) else anchor
			if not is_locked and not is_aloft:
				var under := place + sole[at]
				under.y = planter.ground_at(under).height
				_ground = under if _ground.y == -INF or _height_of(under) > 0.001 * size else _ground
				ahead = maxf(ahead, _height_from(planter, place, sole[at] + look) if look else -INF)
		if is_locked:
			place = before[anchor] - sole[anchor]
			offset.value = (place - end - warp).slide(Vector3.UP)
			offset.velocity = Vector3.ZERO if is_switched else ((offset.value - was) / seconds).limit_length(size / tempo)
			lift = 0
		# A slope is followed, a stair ahead is risen to early, and one below is come down to.
		var ground := place.y - _height_of(place)
		base.value -= (place - target).slide(Vector3.UP).dot(_normal) / _normal.y
		base.advance(maxf(ground, ahead - lift / 2), CLIMB * tempo, seconds)
		if is_locked or is_aloft or before.is_empty():
			base.value = ground
			base.velocity = 0.0
		lift = maxf(base.value + lift - ground, minf(lift, CLEARANCE * size))
		target = Vector3(place.x, ground + lift - sole[anchor].dot(_normal) / _normal.y, place.z)

	## The height at a place of the plane that meets the ground some way from it.
	func _height_from(planter: Planter, place: Vector3, way: Vector3) -> float:
		return planter.ground_at(place + way).height + way.slide(Vector3.UP).dot(_normal) / _normal.y

	func _height_of(point: Vector3) -> float:
		return (point - _ground).dot(_normal) / _normal.y

	func _lowest_of(sole: PackedVector3Array) -> int:
		var lowest := 0
		for at in sole.size():
			lowest = at if _height_of(sole[at]) < _height_of(sole[lowest]) else lowest
		return lowest

	func carry(step: Vector3) -> void:
		target += step
		_ground += step
		base.value += step.y
		before = Transform3D(Basis.IDENTITY, step) * before

	## Poses the leg. Skin that follows the shin moves with it, so the sole is not quite where it was foreseen at first.
	func settle(level: float) -> void:
		# Over a stair below that it cannot reach yet, it waits in the air. Drawn towards the hip it would catch the edge.
		if not is_locked and _ground.y < level - Planter.RISER * _graph.size:
			var short := minf(-leg.rise_to_reach(target), level - _ground.y)
			target.y += short
			lift += short
		leg.solve(target, 0.6 * twist.value, knee_shift, _basis)
		var sole := leg.sole()
		var anchor := _lowest_of(sole)
		var error := before[anchor] - sole[anchor] if is_locked else Vector3.ZERO
		error.y = lift - _height_of(sole[anchor])
		# What it could not reach, it does not try for again.
		error -= target - leg.end()
		if error.length() > _graph.size / 5000:
			leg.solve(leg.end() + error, 0, Vector3.ZERO, _basis, minf(error.length(), _graph.size / 100))
			sole = leg.sole()
		before = sole

	## Moves the shin of a leg in the air, which has been posed.
	func shove(by: Vector3) -> void:
		leg.solve(leg.end() + by, 0, by, _basis)
		before = leg.sole()
`;
