// The animation of Godot's character, in GDScript. It follows `runtime/`, under the same names, and is the same for every bake.
import { SEAL } from '../../editable.ts';
import { ACTION } from './action.ts';
import { COURSE } from './course.ts';
import { DIRECTOR } from './director.ts';
import { FLIER } from './flier.ts';
import { FOOT } from './foot.ts';
import { LEG } from './leg.ts';
import { MOVER } from './mover.ts';
import { PASSING } from './passing.ts';
import { PLANTER } from './planter.ts';
import { PLAYHEAD } from './playhead.ts';
import { POSE } from './pose.ts';

const LOCOMOTION = `extends RefCounted
## Explains a character's motion with the clips that gaitbake baked, by the graph in the AnimationTree's metadata.
## Vectors are in the world, and angles are radians to the left. Times called "a person's" are multiplied by tempo.
## A bake keeps this file once you have edited it. ${SEAL}

## A person's seconds for the pose to take up another clip.
const INERTIA := 0.2
## On two legs it turns this many radians in its response, and standing, this share of that.
const AGILITY := 1.2 * PI
const STANDING_TURN := 0.22
## In the air a new velocity takes this many times as long.
const AIR_CONTROL := 1.5
## In sizes: a move that misses the velocity by this much is a teleport.
const TELEPORT := 0.7

static var _libraries := {}

var tempo: float
var gravity: float
var mover: Mover
var director: Director
var _graph: Dictionary
var _body: PhysicsBody3D
var _model: Node3D
var _model_rest: Transform3D
var _clips: AnimationLibrary
var _playhead: Playhead
var _course: Course
var _poser: Poser
var _planter: Planter
var _nodes: Array[Joint] = []
var _actions: Array[Action] = []
var _input := {}
var _turn_rate := 0.0
var _place: Vector3


func _init(body: PhysicsBody3D, model: Node3D, tree: AnimationTree) -> void:
	_graph = tree.tree_root.get_meta("graph")
	tempo = _graph.tempo
	gravity = _graph.gravity
	_body = body
	_model = model
	_model_rest = model.transform
	_place = body.global_position
	for node: Dictionary in _graph.nodes:
		_nodes.append(Joint.find(model, node.name, body.global_transform * Vector3(node.place[0], node.place[1], node.place[2])))
	mover = Mover.new(_graph)
	_course = Course.new(_graph)
	_playhead = Playhead.new(_graph, tree, mover, INERTIA * tempo)
	director = Director.new(_graph, _playhead, _course, mover)
	_planter = Planter.new(_graph, body, model, _nodes)
	var original: AnimationLibrary = model.get_node("AnimationPlayer").get_animation_library("")
	if original not in _libraries:
		_libraries[original] = _in_place(original)
	_clips = _libraries[original]
	_poser = Poser.new(model, _clips, _graph.clips.keys(), INERTIA * tempo)
	tree.anim_player = NodePath()
	tree.root_node = tree.get_path_to(model)
	tree.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
	for key in tree.get_animation_library_list():
		tree.remove_animation_library(key)
	tree.add_animation_library("", _clips)
	_playhead.stand(director.rest)
	_playhead.cue()


## Copies of the graph's clips that loop as they should, and stay in place.
func _in_place(original: AnimationLibrary) -> AnimationLibrary:
	var library: AnimationLibrary = original.duplicate()
	for key: String in _graph.clips:
		var clip: Animation = library.get_animation(key).duplicate()
		clip.loop_mode = Animation.LOOP_LINEAR if _graph.clips[key].loop else Animation.LOOP_NONE
		for track in range(clip.get_track_count() - 1, -1, -1) if _graph.clips[key].root_motion else []:
			if _nodes[_graph.root].equals(Joint.at(_model, clip.track_get_path(track))):
				clip.remove_track(track)
		library.add_animation(key, clip)
	return library


func play(clip: String, options: Dictionary) -> Action:
	if not _clips.has_animation(clip):
		push_error("There is no clip %s. The file has %s." % [clip, ", ".join(_clips.get_animation_list())])
		return null
	var mask = options.get("mask", [])
	if mask is String and mask not in _graph.masks:
		push_error("There is no mask %s. Give one of %s, or an array of bones' names." % [mask, _graph.masks.keys()])
		return null
	var tops: Array = _graph.masks[mask].map(func(at): return _nodes[at]) if mask is String else mask.map(
		func(bone): return Joint.find(_model, bone, _body.global_position))
	for earlier in _actions:
		if str(earlier.mask) == str(mask):
			earlier.stop()
	_actions.append(Action.new(_model, _clips.get_animation(clip), tops, options))
	return _actions.back()


## Moves the feet with the body, as a platform or a teleport does.
func carry(step: Vector3) -> void:
	_place += step
	_planter.carry(step)


## The game may have put the body somewhere else.
func carry_if_moved() -> void:
	if _body.global_position.distance_to(_place) > TELEPORT * _graph.size:
		carry(_body.global_position - _place)


## Takes in a step that the game's physics has made. Gives the part of it that is walked, which of a teleport is little.
func observe(seconds: float, step: Vector3) -> Vector3:
	var foreseen := mover.velocity.slide(Vector3.UP) * seconds
	var limit: float = _graph.size * maxf(TELEPORT, 12 * seconds / tempo)
	mover.observe(foreseen if step.distance_to(foreseen) > limit else step, seconds, director.is_afloat)
	return mover.step


## A response or a turn rate of 0 is the default.
func begin(input: Dictionary, is_airborne: bool, response: float, turn_rate: float) -> void:
	_input = input
	_turn_rate = turn_rate
	mover.response = response if response > 0 else _graph.response
	director.take_up(input.get("variant", ""), is_airborne)


## Chooses what to play for a velocity that is wanted, or that the game's physics seems to be closing on.
func plan(wanted: Vector3, follows: bool) -> void:
	var is_busy := _actions.any(func(action): return action.is_whole and not action.is_stopped)
	var is_still := not wanted.is_finite() or (is_busy and not follows)
	_course.yaw = _body.global_rotation.y
	var gait: String = _input.get("gait", "")
	wanted = Vector3.ZERO if is_still else wanted
	if not follows and director.must_land(gait) and not _body.test_move(_body.global_transform, Vector3.DOWN * Flier.NEAR * _graph.size):
		gait = "fly"
		wanted.y = -Flier.DESCENT * director.speeds.fly
	director.direct(wanted, _input.get("facing", Vector3.ZERO), gait, follows)


## Sets the mover's step.
func chase(seconds: float) -> void:
	if director.flier.is_ridden():
		mover.ride(-_body.global_basis.z * Playhead.speed_at(_playhead.move, _playhead.time), seconds)
		return
	# A cut has its own way of turning, and is planned for the whole change of velocity.
	mover.goal = _course.wanted if _playhead.move.get("kind") == "cut" else _course.goal
	mover.chase(seconds, AIR_CONTROL if director.is_airborne else 1.0)


func _steer(seconds: float) -> float:
	var rate: float = _turn_rate if _turn_rate > 0 else AGILITY / maxf(mover.response, 0.15 * tempo) / _graph.bulk
	if _playhead.state.footless and _turn_rate <= 0:
		rate /= 4
	var is_led: bool = _playhead.move.get("kind") == "pivot" or _playhead.state.kind == "turn"
	var turn := 0.0 if is_led or not _course.turn else angle_difference(_playhead.turn_ahead + _playhead.turned, _course.turn)
	return mover.steer(turn, rate * (1.0 if _course.state else STANDING_TURN), seconds)


## Turns and poses the body, which is in its new place.
func animate(seconds: float) -> void:
	_model.transform = _model_rest
	_planter.reset()
	var is_switched := _playhead.cue()
	if is_switched:
		_poser.note_source()
	_playhead.advance(_course, seconds, _planter.grade)
	var steered := _steer(seconds)
	_body.global_rotate(Vector3.UP, steered + _playhead.turned)
	_poser.apply(seconds, is_switched, _playhead.slowness)
	_model.global_position.y -= _playhead.drop
	var is_aloft := director.is_airborne or (director.is_afloat and not director.flier.is_ridden())
	_planter.lean(mover, _playhead, _body.global_position - _place, is_aloft, seconds)
	_planter.plant(mover, _playhead, steered, is_switched, is_aloft, seconds)
	for action in _actions:
		action.apply(seconds)
	_actions.assign(_actions.filter(func(action): return not action.is_done))
	_place = _body.global_position
`;

export const LOCOMOTION_SCRIPT = [
  LOCOMOTION,
  MOVER,
  COURSE,
  DIRECTOR,
  FLIER,
  PLAYHEAD,
  POSE,
  ACTION,
  LEG,
  FOOT,
  PASSING,
  PLANTER,
].join('\n\n');
