"""Routes on a plane with no cost, through a subgoal graph and a hierarchy on top of it."""
