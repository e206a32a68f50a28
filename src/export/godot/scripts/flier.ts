export const FLIER = `## Chooses what takes a flier off the ground, down through the air, and on to the ground again.
class Flier:
	## It glides once it sinks by this share of its speed, and until it sinks by half of that.
	const GLIDE := 0.15
	## One that is told to walk comes down at this share of its speed, and lands from this many sizes up.
	const DESCENT := 0.4
	const NEAR := 0.1
	var _graph: Dictionary
	var _playhead: Playhead
	var _mover: Mover

	func _init(graph: Dictionary, playhead: Playhead, mover: Mover) -> void:
		_graph = graph
		_playhead = playhead
		_mover = mover

	func glides(velocity: Vector3) -> bool:
		return -velocity.y > velocity.length() * (GLIDE / 2 if _playhead.state.gait == "glide" else GLIDE)

	## Whether a take-off or a landing is playing. Nothing interrupts one.
	func is_under_way() -> bool:
		var move := _playhead.move
		return not move.is_empty() and not _playhead.is_over() and _graph.states[move.from].medium != _playhead.state.medium

	## Whether its clip moves the body: through a landing, and through a take-off until the last foot has left the ground.
	func is_ridden() -> bool:
		return is_under_way() and (_playhead.state.medium == "ground" or _playhead.time <= _playhead.move.last_contact)

	## Begins the move that leads from a state into another medium, if there is one.
	func begin(from: Dictionary, medium: String) -> bool:
		for move: Dictionary in _graph.moves.values():
			if move.from != from.name or _graph.states[move.to].medium != medium:
				continue
			# A landing is entered where it has slowed to the body's speed.
			var speed := maxf(_mover.velocity.length(), Arc.lead_of(from).speed / 4)
			var time := 0.0
			while medium == "ground" and time < move.duration / 2 and Playhead.speed_at(move, time) > speed:
				time += 1.0 / 30
			_playhead.begin(move, time)
			return true
		return false
`;
