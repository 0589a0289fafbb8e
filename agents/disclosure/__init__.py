"""The planner, which decides what an agent discloses so that a dialogue reaches the pooled verdict.

Something is *wanted* if a new argument for it could turn the verdict. An agent takes the first
step that it can:

1. It gives an argument for something wanted, if its own and the public beliefs complete one.
2. It asks for the premises of one of its rules for something wanted. If the rule is about
   individuals, it first asks who has records of those kinds, and states the rule only if some do.
3. It offers: it answers such questions, and says about how many records it has for each premise.
4. Once everyone has had a turn, it lists its records for the premise that has the fewest, one at a
   time, if another agent has records to go on with.

A protocol's adapter tells `Disclosed` what is said, and words a `Planner`'s intentions as acts.
"""
