// three's math classes by their own files, so that the bundle holds nothing else of three.
export { Box3 } from 'three/src/math/Box3.js';
export { Euler } from 'three/src/math/Euler.js';
export { Matrix3 } from 'three/src/math/Matrix3.js';
export { Matrix4 } from 'three/src/math/Matrix4.js';
export { Quaternion } from 'three/src/math/Quaternion.js';
export { Vector3 } from 'three/src/math/Vector3.js';
