import type { Body } from '../../body/body.ts';
import { positionOf, type Skeleton, subtree, worldMatrices } from '../../core/skeleton.ts';
import { rounded } from '../../math/rounding.ts';
import { max, significant } from '../../math/scalar.ts';
import { SEAL } from '../editable.ts';
import { characterSpaceOf } from './figure.ts';
import { construct, extResource, literal, section, subResource } from './resource-text.ts';

/** Of the character's size, which is about its hips' height. */
const CAPSULE_RADIUS = 0.25;
/** The highest stair. The capsule floats this far up, on a peg whose flat end stands on one tread at a time. */
const STEP_HEIGHT = 0.35;
const PEG_WIDTH = 0.08;
const FLOOR_WIDTH = 400;

const vector = (...values: number[]): string => construct('Vector3', ...values.map((value) => significant(value)));
const external = (id: string): string => construct('ExtResource', literal(id));

/** The character: a body that holds the model, turned to face −Z, and the tree. */
export function characterScene(fileName: string, skeleton: Skeleton, body: Body): string {
  const { size, rig } = body;
  const world = worldMatrices(skeleton, rig.neutralPose);
  const height = max([size, ...subtree(skeleton, rig.pelvis).map((joint) => positionOf(world[joint]).y - rig.floor)]);
  const [step, radius] = [STEP_HEIGHT, CAPSULE_RADIUS].map((share) => significant(share * size));
  const capsule = significant(Math.max(height - step, 2 * radius));
  const { elements } = characterSpaceOf(body);
  // Godot lists a basis by rows.
  const transform = [0, 4, 8, 1, 5, 9, 2, 6, 10, 12, 13, 14].map((at) => rounded(elements[at]));
  return [
    section('gd_scene format=3'),
    extResource('PackedScene', fileName, 'model'),
    extResource('Script', `${fileName}.gd`, 'script'),
    extResource('AnimationNodeStateMachine', `${fileName}.tres`, 'tree'),
    section('sub_resource type="CapsuleShape3D" id="capsule"', {
      radius,
      height: capsule,
    }),
    section('sub_resource type="BoxShape3D" id="peg"', {
      size: construct('Vector3', significant(PEG_WIDTH * size), 2 * step, significant(PEG_WIDTH * size)),
    }),
    section('node name="Character" type="CharacterBody3D"', {
      floor_constant_speed: true,
      floor_snap_length: step,
      script: external('script'),
      size: significant(size),
      'metadata/seal': literal(SEAL),
    }),
    section('node name="Shape" type="CollisionShape3D" parent="."', {
      position: vector(0, step + capsule / 2, 0),
      shape: subResource('capsule'),
    }),
    section('node name="Legs" type="CollisionShape3D" parent="."', {
      position: vector(0, step, 0),
      shape: subResource('peg'),
    }),
    section(`node name="Model" parent="." instance=${external('model')}`, {
      transform: construct('Transform3D', ...transform),
    }),
    section('node name="AnimationTree" type="AnimationTree" parent="."', {
      root_node: 'NodePath("../Model")',
      tree_root: external('tree'),
      anim_player: 'NodePath("../Model/AnimationPlayer")',
    }),
  ].join('\n');
}

/** The character under the keyboard, on a marked floor, with a light and a camera that follows. */
export function playScene(fileName: string, { size }: Body): string {
  return [
    section('gd_scene format=3'),
    extResource('PackedScene', `${fileName}.tscn`, 'character'),
    section('sub_resource type="Gradient" id="line"', {
      interpolation_mode: 1,
      offsets: 'PackedFloat32Array(0, 0.96)',
      colors: 'PackedColorArray(0.5, 0.52, 0.55, 1, 0.3, 0.32, 0.35, 1)',
    }),
    section('sub_resource type="GradientTexture2D" id="tile"', {
      gradient: subResource('line'),
      fill: 2,
      fill_from: 'Vector2(0.5, 0.5)',
      fill_to: 'Vector2(1, 0.5)',
    }),
    section('sub_resource type="StandardMaterial3D" id="tiles"', {
      albedo_texture: subResource('tile'),
      uv1_scale: vector(FLOOR_WIDTH, FLOOR_WIDTH, 1),
    }),
    section('sub_resource type="PlaneMesh" id="plane"', {
      material: subResource('tiles'),
      size: construct('Vector2', significant(FLOOR_WIDTH * size), significant(FLOOR_WIDTH * size)),
    }),
    section('sub_resource type="WorldBoundaryShape3D" id="level"'),
    section('sub_resource type="Environment" id="daylight"', {
      ambient_light_source: 2,
      ambient_light_color: 'Color(0.5, 0.5, 0.5, 1)',
    }),
    section('node name="Play" type="Node3D"', { 'metadata/seal': literal(SEAL) }),
    section('node name="Floor" type="StaticBody3D" parent="."'),
    section('node name="Shape" type="CollisionShape3D" parent="Floor"', { shape: subResource('level') }),
    section('node name="Mesh" type="MeshInstance3D" parent="Floor"', { mesh: subResource('plane') }),
    section('node name="Sun" type="DirectionalLight3D" parent="."', {
      rotation: vector(-1, 0.6, 0),
      shadow_enabled: true,
      directional_shadow_max_distance: significant(20 * size),
    }),
    section('node name="Boom" type="Node3D" parent="."'),
    section('node name="Camera" type="Camera3D" parent="Boom"', {
      position: vector(0, 2.2 * size, 4 * size),
      rotation: vector(-0.3, 0, 0),
      environment: subResource('daylight'),
      fov: 50,
      near: significant(size / 20),
      far: significant(FLOOR_WIDTH * size),
    }),
    section(`node name="Character" parent="." instance=${external('character')}`, { keyboard: true }),
    section('node name="Follow" type="RemoteTransform3D" parent="Character"', {
      remote_path: 'NodePath("../../Boom")',
      update_rotation: false,
      update_scale: false,
    }),
  ].join('\n');
}
