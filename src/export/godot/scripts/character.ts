import { SEAL } from '../../editable.ts';
import { literal } from '../resource-text.ts';

/** The character's script: input and physics. `library` is the name of the file that animates it. */
export const characterScript = (library: string): string => `extends CharacterBody3D
## Set direction, facing and gait, and call jump(). Or call update() or follow() yourself, once a frame.
## A bake keeps this file once you have edited it. ${SEAL}

const Locomotion := preload(${literal(`./${library}`)})
## Seconds off the floor before it counts as falling. A body skips down stairs.
const GRACE := 0.12

## WASD or the arrows move, Shift runs, Ctrl with it sprints, C crouches, Space jumps, and Q holds the facing.
@export var keyboard := false
## About the height of the hips.
@export var size := 1.0
## Seconds to reach 90% of a new velocity. 0 is the response that the clips were baked with.
@export_range(0, 2, 0.01, "or_greater") var response := 0.0
## The most that it turns, in degrees a second. 0 suits the response.
@export_range(0, 1440, 1, "or_greater") var turn_rate := 0.0
## In sizes.
@export var jump_height := 0.5

## Where to go, in the world. A length under 1 goes at that share of the gait's speed.
var direction := Vector3.ZERO
## Where to look, in the world. Zero is the way of travel.
var facing := Vector3.ZERO
var gait := "walk"
## The name that a set of clips was given by --variant, or "" for the plain set.
var variant := ""
## Each gait's own speed, by name.
var speeds: Dictionary:
	get:
		return _locomotion.director.speeds

@onready var _locomotion := Locomotion.new(self, $Model, $AnimationTree)
var _wants_jump := false
var _seconds_in_air := 0.0


func jump() -> void:
	_wants_jump = true


## Plays any clip of the file. Options: mask ("upper-body", "arms", "head", "tail", or an array of bones' names; by
## default the whole body), end ("once", "repeat" or "hold"), fade (seconds) and speed. The result has stop() and is_done.
func play(clip: String, options := {}) -> RefCounted:
	return _locomotion.play(clip, options)


## Moves the character, and animates it. Input: velocity, facing, gait, jump, variant; and airborne, while you set its height.
func update(seconds: float, input := {}) -> void:
	set_physics_process(false)
	_drive(seconds, input)


## Puts the character where your own physics has it, and animates it for having got there.
## Input: position, facing, gait, airborne, variant; and ground_velocity, on a moving platform.
func follow(seconds: float, input: Dictionary) -> void:
	set_physics_process(false)
	var from := global_position
	global_position = input.get("position", from)
	if seconds <= 0:
		_locomotion.carry(global_position - from)
		return
	var carried: Vector3 = input.get("ground_velocity", Vector3.ZERO) * seconds
	var step := _locomotion.observe(seconds, global_position - from - carried)
	_locomotion.carry(global_position - from - step)
	velocity = step / seconds
	_begin(seconds, input, input.get("airborne", false))
	_locomotion.plan(_locomotion.mover.goal, true)
	_locomotion.animate(seconds)


func _physics_process(delta: float) -> void:
	if keyboard:
		_read_keyboard()
	var named: String = gait if gait in speeds else _locomotion.director.usual.front() if speeds else ""
	var wanted: Vector3 = direction.limit_length() * _locomotion.director.speed_towards(named, direction, facing)
	_drive(delta, {"velocity": wanted, "facing": facing, "gait": named, "variant": variant})


func _read_keyboard() -> void:
	var down := Input.is_physical_key_pressed
	var keys := Vector2(int(down.call(KEY_D)) - int(down.call(KEY_A)), int(down.call(KEY_S)) - int(down.call(KEY_W)))
	var stick := (keys + Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")).limit_length()
	var camera := get_viewport().get_camera_3d()
	direction = Vector3(stick.x, 0, stick.y).rotated(Vector3.UP, camera.global_rotation.y if camera else 0.0)
	facing = (facing if facing else -global_basis.z) if down.call(KEY_Q) else Vector3.ZERO
	gait = "crouch" if down.call(KEY_C) else "walk"
	if down.call(KEY_SHIFT):
		var faster := _locomotion.director.usual.filter(func(each): return each != "sprint" or down.call(KEY_CTRL))
		gait = faster.back() if faster else gait
	if Input.is_action_just_pressed("ui_select"):
		jump()


func _begin(seconds: float, input: Dictionary, is_off_floor: bool) -> void:
	var grace: float = GRACE * _locomotion.tempo
	var leaps := velocity.y * _locomotion.tempo > size
	_seconds_in_air = _seconds_in_air + (grace if leaps else seconds) if is_off_floor else 0.0
	_locomotion.begin(input, _seconds_in_air >= grace, response, deg_to_rad(turn_rate))


## What is left of a velocity beside a wall, so that the legs do not run on the spot.
func _along_walls(wanted: Vector3) -> Vector3:
	var hit := KinematicCollision3D.new()
	if not wanted or not test_move(global_transform.translated(Vector3.UP * floor_snap_length), wanted.normalized() * size / 20, hit):
		return wanted
	if absf(hit.get_normal().y) > cos(floor_max_angle) or hit.get_collider() is RigidBody3D:
		return wanted
	var along := wanted.slide(hit.get_normal().slide(Vector3.UP).normalized())
	return along if along.length() > wanted.length() / 4 else Vector3.ZERO


## Lifts the body onto a stair that is in the way of a step. It may be as high as floor_snap_length.
func _climb(step: Vector3) -> void:
	var hit := KinematicCollision3D.new()
	var ahead := step.normalized() * (step.length() + size / 100)
	# From just above the floor, which would otherwise be what it hits first.
	if not step or not test_move(global_transform.translated(Vector3.UP * size / 200), ahead, hit) or hit.get_angle() < floor_max_angle:
		return
	var up := Vector3.UP * floor_snap_length
	if test_move(global_transform, up, hit):
		up = hit.get_travel()
	if test_move(global_transform.translated(up), ahead):
		return
	if test_move(global_transform.translated(up + ahead), -up, hit) and hit.get_angle() < floor_max_angle:
		global_position.y += up.y + hit.get_travel().y + size / 200
		velocity.y = 0


func _drive(seconds: float, input: Dictionary) -> void:
	if seconds <= 0:
		return
	var mover := _locomotion.mover
	var director := _locomotion.director
	var is_held: bool = input.get("airborne", false)
	_begin(seconds, input, is_held or not is_on_floor())
	if (_wants_jump or input.get("jump", false)) and not director.is_airborne:
		director.jump()
	_wants_jump = false
	var wanted: Vector3 = input.get("velocity", Vector3.ZERO)
	_locomotion.plan(wanted if director.is_afloat or director.is_airborne else _along_walls(wanted), false)
	_locomotion.chase(seconds)

	var rise := velocity.y - _locomotion.gravity * seconds
	if director.launches(seconds):
		rise = sqrt(2 * _locomotion.gravity * jump_height * size)
	velocity = mover.step / seconds
	if not director.is_afloat:
		velocity.y = 0.0 if is_held else rise
	# move_and_slide() takes the engine's own time step, which need not be the caller's.
	var share := seconds / (get_physics_process_delta_time() if Engine.is_in_physics_frame() else get_process_delta_time())
	share = share if is_finite(share) else 1.0
	_locomotion.carry_if_moved()
	if is_on_floor() and velocity.y <= 0:
		_climb(mover.step.slide(Vector3.UP))
	velocity *= share
	move_and_slide()
	velocity /= share
	if is_on_floor():
		_locomotion.carry(get_platform_velocity() * seconds / share)
	if is_on_wall():
		mover.block(get_wall_normal().slide(Vector3.UP).normalized())
	_locomotion.animate(seconds)
`;
