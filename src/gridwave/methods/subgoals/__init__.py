"""Routes on a plane with no cost, through a subgoal graph and a contraction hierarchy on top of it.

`corners` marks the subgoals, `_graph` joins them and finds jump points, and `_routes` answers a query.
"""
