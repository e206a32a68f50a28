export const ACTION = `## Any clip of the file, laid over the pose.
class Action:
	var time := 0.0
	var weight := 0.0
	var mask
	## Whether it takes the legs' place.
	var is_whole: bool
	var is_stopped := false
	## Whether it has faded out.
	var is_done := false
	var _clip: Animation
	var _options: Dictionary
	## By track.
	var _joints := {}

	func _init(model: Node, clip: Animation, tops: Array, options: Dictionary) -> void:
		_clip = clip
		_options = options
		mask = options.get("mask", [])
		is_whole = mask is Array and mask.is_empty()
		for track in clip.get_track_count():
			var joint := Joint.at(model, clip.track_get_path(track))
			if joint and (is_whole or tops.any(joint.is_within)):
				_joints[track] = joint

	## Fades it out.
	func stop() -> void:
		is_stopped = true

	func apply(seconds: float) -> void:
		var fade := maxf(_options.get("fade", 0.12), 0.001)
		var speed: float = _options.get("speed", 1.0)
		var end: String = _options.get("end", "once")
		time += speed * seconds
		time = fposmod(time, _clip.length) if end == "repeat" else minf(time, _clip.length - 0.0001)
		is_stopped = is_stopped or (end == "once" and weight >= 1 and time >= _clip.length - fade * speed - 0.0001)
		weight = move_toward(weight, float(not is_stopped), seconds / fade)
		is_done = is_stopped and weight <= 0
		var share := smoothstep(0, 1, weight)
		for track: int in _joints:
			var joint: Joint = _joints[track]
			if _clip.track_get_type(track) == Animation.TYPE_ROTATION_3D:
				joint.pose(joint.rotation().slerp(_clip.rotation_track_interpolate(track, time), share), joint.position())
			elif _clip.track_get_type(track) == Animation.TYPE_POSITION_3D:
				joint.pose(joint.rotation(), joint.position().lerp(_clip.position_track_interpolate(track, time), share))
`;
