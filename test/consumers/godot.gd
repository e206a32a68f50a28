# For each case in cases.json: samples the loops as Godot imported them, plays the scene, and saves what the bones did.
extends SceneTree

const SAMPLE_RATE := 240


func _initialize() -> void:
	var results := []
	for case in JSON.parse_string(FileAccess.get_file_as_string("res://cases.json")):
		var model: Node = load("res://" + case.file).instantiate()
		root.add_child(model)
		await physics_frame
		var player: AnimationPlayer = model.get_node("AnimationPlayer")
		var loops := {}
		for key: String in case.loops:
			loops[key] = sample(player, skeleton_of(model), key)
		var names := player.get_animation_list()
		model.free()
		results.append({"names": names, "loops": loops, "drive": await drive(case)})
	var extensions := GLTFDocument.get_supported_gltf_extensions()
	var file := FileAccess.open("res://results.json", FileAccess.WRITE)
	file.store_string(JSON.stringify({"version": Engine.get_version_info().string, "extensions": extensions, "results": results}))
	file.close()
	quit()


func skeleton_of(model: Node) -> Skeleton3D:
	return model.find_children("*", "Skeleton3D", true, false)[0]


## By bone, its local translation and rotation at even times, as 32-bit floats.
func sample(player: AnimationPlayer, skeleton: Skeleton3D, key: String) -> Dictionary:
	var clip := player.get_animation(key)
	var count := roundi(clip.length * SAMPLE_RATE)
	var looped := clip.loop_mode == Animation.LOOP_LINEAR
	var poses := range(skeleton.get_bone_count()).map(func(_bone): return [])
	clip.loop_mode = Animation.LOOP_NONE
	player.play(key)
	for at in count + 1:
		player.seek(clip.length * at / count, true)
		for bone in poses.size():
			var p := skeleton.get_bone_pose_position(bone)
			var q := skeleton.get_bone_pose_rotation(bone)
			poses[bone].append_array([p.x, p.y, p.z, q.x, q.y, q.z, q.w])
	clip.loop_mode = Animation.LOOP_LINEAR if looped else Animation.LOOP_NONE
	var bones := {}
	for bone in poses.size():
		bones[skeleton.get_bone_name(bone)] = Marshalls.raw_to_base64(PackedFloat32Array(poses[bone]).to_byte_array())
	return {"looped": looped, "length": clip.length, "bones": bones}


## For each step of the case, a frame for every physics tick.
func drive(case: Dictionary) -> Array:
	var scene: Node = load("res://" + case.file + ".play.tscn").instantiate()
	root.add_child(scene)
	var body = scene.get_node("Character")
	var skeleton := skeleton_of(body)
	var steps := []
	var boxes := Node3D.new()
	scene.add_child(boxes)
	for step in case.steps:
		if "boxes" in step:
			build(boxes, step.boxes)
			body.position = Vector3.ZERO
		var keys: Array = step.get("keys", [])
		var way := Vector3(step.direction[0], 0, step.direction[1])
		var input := {"facing": Vector3(step.facing[0], 0, step.facing[1]), "variant": step.get("variant", "")}
		body.keyboard = not keys.is_empty()
		body.set_physics_process("speed" not in step and "climb" not in step)
		body.direction = way
		body.facing = input.facing
		body.variant = input.variant
		body.gait = step.gait
		press(keys, true)
		if step.get("jump"):
			body.jump()
		if "play" in step:
			body.play(step.play[0], step.play[1])
		var frames := []
		for tick in roundi(step.seconds * Engine.physics_ticks_per_second):
			var seconds := 1.0 / Engine.physics_ticks_per_second
			for box in boxes.get_children():
				box.position += box.get_meta("velocity") * seconds
			# The stick goes round by so many radians a second.
			way = way.rotated(Vector3.UP, step.get("sweep", 0) * seconds)
			body.direction = way
			if "climb" in step:
				body.update(seconds, {"gait": step.gait, "velocity": (way + Vector3.UP * step.climb).normalized() * body.speeds[step.gait]})
			elif step.get("follows"):
				var place: Vector3 = body.position + way * step.speed * seconds + Vector3.RIGHT * (0 if tick else step.get("teleport", 0))
				body.follow(0, input.merged({"position": body.position}))
				body.follow(seconds, input.merged({"position": place}))
			elif "speed" in step:
				body.update(seconds, input.merged({"velocity": way * step.speed}))
			await physics_frame
			var bones := {}
			for key: String in case.bones:
				var t := skeleton.global_transform * skeleton.get_bone_global_pose(skeleton.find_bone(key))
				bones[key] = [t.basis.x, t.basis.y, t.basis.z, t.origin].map(func(v): return [v.x, v.y, v.z])
			var state = body.get_node("AnimationTree")["parameters/playback"].get_current_node()
			var place := [body.position.x, body.position.y, body.position.z]
			frames.append({"state": state, "place": place, "yaw": body.rotation.y, "bones": bones})
		press(keys, false)
		steps.append(frames)
	scene.free()
	return steps


## Boxes, each of which has its middle, its size, its tilt about X and its velocity along X.
func build(parent: Node, boxes: Array) -> void:
	for old in parent.get_children():
		old.free()
	for box in boxes:
		var solid := AnimatableBody3D.new() if box.get("velocity") else StaticBody3D.new()
		var shape := CollisionShape3D.new()
		shape.shape = BoxShape3D.new()
		shape.shape.size = Vector3(box.size[0], box.size[1], box.size[2])
		solid.add_child(shape)
		solid.position = Vector3(box.middle[0], box.middle[1], box.middle[2])
		solid.rotation.x = box.get("tilt", 0)
		solid.set_meta("velocity", Vector3.RIGHT * box.get("velocity", 0))
		parent.add_child(solid)


func press(keys: Array, is_down: bool) -> void:
	for key: String in keys:
		var event := InputEventKey.new()
		event.physical_keycode = OS.find_keycode_from_string(key)
		event.keycode = event.physical_keycode
		event.pressed = is_down
		Input.parse_input_event(event)
