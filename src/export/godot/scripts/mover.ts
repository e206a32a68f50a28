export const MOVER = `## Critically damped: x(t) = (x0 + (v0 + w x0) t) exp(-w t), which is exact for any time step. For floats and vectors.
class Spring:
	## wt at which a spring that starts at rest has gone 90% of the way.
	const NINE_TENTHS := 3.89
	var value
	var velocity

	func _init(zero = 0.0) -> void:
		value = zero
		velocity = zero

	func advance(goal, response: float, seconds: float) -> void:
		var frequency := NINE_TENTHS / response
		var decay := exp(-frequency * seconds)
		var push = velocity + frequency * (value - goal)
		value = goal + (value - goal + push * seconds) * decay
		velocity = (velocity - frequency * push * seconds) * decay


## The character's velocity and its turning, which the pose then explains.
class Mover:
	## A person's seconds: over which a followed velocity is smoothed, and within which a body that slows is stopping.
	const SMOOTHING := 0.14
	const STOPPING := 0.16
	var velocity := Vector3.ZERO
	var acceleration := Vector3.ZERO
	## The velocity that it is closing on, and the seconds in which it gets nine tenths of the way.
	var goal := Vector3.ZERO
	var response := 1.0
	## How far it went in this step, and how much farther it would with a goal of zero.
	var step := Vector3.ZERO
	var to_rest := Vector3.ZERO
	var _graph: Dictionary
	var _heading := Spring.new()

	func _init(graph: Dictionary) -> void:
		_graph = graph

	## A spring on the velocity, and the integral of that.
	func _spring(frequency: float, seconds: float) -> void:
		var decay := exp(-frequency * seconds)
		var offset := velocity - goal
		var push := acceleration + offset * frequency
		step = goal * seconds + offset * (1 - decay) / frequency + push * (1 - decay * (1 + frequency * seconds)) / (frequency * frequency)
		velocity = goal + (offset + push * seconds) * decay
		acceleration = (acceleration - push * frequency * seconds) * decay
		if not goal and velocity.length() + acceleration.length() / frequency < _graph.size / 1000:
			velocity = Vector3.ZERO
			acceleration = Vector3.ZERO
		to_rest = (2 * velocity + acceleration / frequency) / frequency

	func chase(seconds: float, slowness: float) -> void:
		_spring(Spring.NINE_TENTHS / (response * slowness), seconds)

	## Goes at a clip's own velocity.
	func ride(own: Vector3, seconds: float) -> void:
		velocity = own
		goal = own
		step = own * seconds
		acceleration = Vector3.ZERO
		to_rest = Vector3.ZERO

	## Has been moved by a step. Sets goal to a guess at what the game's physics is closing on.
	func observe(moved: Vector3, seconds: float, is_afloat: bool) -> void:
		var frequency: float = Spring.NINE_TENTHS / (SMOOTHING * _graph.tempo)
		var stopping: float = STOPPING * _graph.tempo
		goal = (moved if is_afloat else moved.slide(Vector3.UP)) / seconds
		_spring(frequency, seconds)
		step = moved
		to_rest = velocity.normalized() * minf(goal.length(), velocity.length()) * stopping / 2
		# The smoothing lags by 2 / w.
		var is_stopping := velocity.length_squared() + stopping * acceleration.dot(velocity) < 0
		goal = Vector3.ZERO if is_stopping else velocity + acceleration * 2 / frequency

	## Loses what it had of a velocity into a wall.
	func block(normal: Vector3) -> void:
		if velocity.dot(normal) < 0:
			velocity = velocity.slide(normal)
			acceleration = acceleration.slide(normal)
			to_rest = to_rest.slide(normal)

	## Closes on a turn in half the time that a velocity takes. Gives the radians of this step.
	func steer(turn: float, most: float, seconds: float) -> float:
		_heading.value = 0.0
		_heading.advance(turn, response / 2, seconds)
		_heading.velocity = clampf(_heading.velocity, -most, most)
		# With nothing left to turn, it slows where it is and does not spring back.
		return clampf(_heading.value if turn else _heading.velocity * seconds, -most * seconds, most * seconds)
`;
