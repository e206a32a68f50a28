export const POSE = `## A bone of a skeleton or, in a character of rigid parts, a node.
class Joint:
	var node: Node3D
	var bone := -1

	func _init(own: Node3D, index := -1) -> void:
		node = own
		bone = index

	## What a track moves, or null.
	static func at(model: Node, path: NodePath) -> Joint:
		var own := model.get_node_or_null(NodePath(path.get_concatenated_names())) as Node3D
		if own is Skeleton3D and path.get_subname_count():
			return Joint.new(own, own.find_bone(path.get_subname(0)))
		return Joint.new(own) if own else null

	## Godot changes the marks in a name, and numbers its doubles. Of those that begin so, this takes the nearest to a place.
	static func find(model: Node, wanted: String, place: Vector3) -> Joint:
		var best: Joint
		var least := INF
		var stem := wanted.validate_node_name()
		for own: Node3D in model.find_children("*", "Node3D", true, false):
			for index: int in range(own.get_bone_count()) if own is Skeleton3D else [-1]:
				var found := (str(own.name) if index < 0 else own.get_bone_name(index) as String).validate_node_name()
				if not found.begins_with(stem) or (stem and found != stem and not found.trim_prefix(stem).trim_prefix("_").is_valid_int()):
					continue
				var joint := Joint.new(own, index)
				var cost := joint.global().origin.distance_to(place) + 0.0001 * (int(found != stem) + 2 * int(index < 0))
				if cost < least:
					least = cost
					best = joint
		return best

	func equals(other: Joint) -> bool:
		return other != null and node == other.node and bone == other.bone

	func is_within(top: Joint) -> bool:
		if top == null or top.bone < 0:
			return top != null and (top.node == node or top.node.is_ancestor_of(node))
		var index := bone if node == top.node else -1
		while index >= 0 and index != top.bone:
			index = node.get_bone_parent(index)
		return index >= 0

	func global() -> Transform3D:
		return node.global_transform if bone < 0 else node.global_transform * node.get_bone_global_pose(bone)

	func rotation() -> Quaternion:
		return node.quaternion if bone < 0 else node.get_bone_pose_rotation(bone)

	func position() -> Vector3:
		return node.position if bone < 0 else node.get_bone_pose_position(bone)

	func pose(turn: Quaternion, place: Vector3) -> void:
		if bone < 0:
			node.quaternion = turn
			node.position = place
		else:
			node.set_bone_pose_rotation(bone, turn)
			node.set_bone_pose_position(bone, place)

	func _above() -> Basis:
		if bone < 0:
			return node.get_parent_node_3d().global_basis
		var parent: int = node.get_bone_parent(bone)
		return node.global_basis if parent < 0 else node.global_basis * node.get_bone_global_pose(parent).basis

	## Turns it and moves it, both as seen in the world.
	func nudge(turn: Basis, step := Vector3.ZERO) -> void:
		var above := _above()
		var back := above.inverse()
		pose(((back * turn * above).get_rotation_quaternion() * rotation()).normalized(), position() + back * step)


## Inertialization: when the clips are switched, the joints go on as they were moving, and their difference from the new clips decays.
class Poser:
	var _joints: Array[Joint] = []
	var _response: float
	## By joint: what was last shown, and how fast that changed; the new clips' first pose; and the differences.
	var _turns: Array[Quaternion] = []
	var _places := PackedVector3Array()
	var _spins := PackedVector3Array()
	var _velocities := PackedVector3Array()
	var _sources := []
	var _offsets := []
	## Seconds since the last switch.
	var _age := INF
	## The seconds in which that is nine tenths done.
	var _span := 1.0

	func _init(model: Node, library: AnimationLibrary, clips: Array, response: float) -> void:
		var paths := {}
		for clip: Animation in clips.map(library.get_animation):
			for track in clip.get_track_count():
				if clip.track_get_type(track) in [Animation.TYPE_POSITION_3D, Animation.TYPE_ROTATION_3D]:
					paths[clip.track_get_path(track)] = true
		_joints.assign(paths.keys().map(func(path): return Joint.at(model, path)).filter(func(joint): return joint != null))
		_response = response
		_spins.resize(_joints.size())
		_velocities.resize(_joints.size())

	## A rotation as its axis times its angle.
	static func _vector_of(turn: Quaternion) -> Vector3:
		var axis := Vector3(turn.x, turn.y, turn.z) * (-1.0 if turn.w < 0 else 1.0)
		return axis.normalized() * 2 * atan2(axis.length(), absf(turn.w))

	## The tree shows the new clips as they would have been in the last frame.
	func note_source() -> void:
		_sources = _joints.map(func(joint): return [joint.rotation(), joint.position()])

	func apply(seconds: float, is_switched: bool, slowness: float) -> void:
		var is_first := _turns.is_empty()
		if is_first:
			_turns.resize(_joints.size())
			_places.resize(_joints.size())
		elif is_switched:
			_age = 0
			_span = slowness * _response
			_offsets.resize(_joints.size())
		_age += seconds
		var frequency := Spring.NINE_TENTHS / _span
		for at in _joints.size():
			var joint := _joints[at]
			var turn := joint.rotation()
			var place := joint.position()
			if is_switched and not is_first:
				# With less than all of its velocity, a switch in every frame cannot run away.
				var back: Quaternion = _sources[at][0].inverse()
				_offsets[at] = [
					_vector_of(_turns[at] * back), 0.9 * _spins[at] - _vector_of(turn * back) / seconds,
					_places[at] - _sources[at][1], 0.9 * _velocities[at] - (place - _sources[at][1]) / seconds,
				]
			if _age < 4 * _span:
				var offset: Array = _offsets[at]
				var decay := exp(-frequency * _age)
				var vector: Vector3 = (offset[0] + (offset[1] + frequency * offset[0]) * _age) * decay
				if vector.length() > 0.00001:
					turn = (Quaternion(vector.normalized(), vector.length()) * turn).normalized()
				place += (offset[2] + (offset[3] + frequency * offset[2]) * _age) * decay
				joint.pose(turn, place)
			if not is_first:
				_spins[at] = _vector_of(turn * _turns[at].inverse()) / seconds
				_velocities[at] = (place - _places[at]) / seconds
			_turns[at] = turn
			_places[at] = place
`;
