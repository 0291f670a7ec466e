<?xml version='1.0' encoding='utf-8'?>
<testsuites>
  <testsuite name="flylock circuit (partial)" tests="2" failures="0" errors="0" skipped="0">
    <properties>
      <property name="Connectome" value="generated (the generated fly: synthetic wiring): 1,353 neurons, 20,709 connections" />
      <property name="Circuit" value="cartpole, by the cut 'paths': 60 neurons, 432 connections; angle: 8; rate: 20; drift: 4; motors: 4; steering: 4" />
      <property name="Training" value="quick, too short to learn from" />
      <property name="Device" value="CPU (AMD EPYC); nothing ran on a GPU" />
      <property name="Commit" value="0ef0a01427e2, with uncommitted changes" />
      <property name="Started" value="2027-01-02T05:59:13+00:00" />
    </properties>
    <testcase classname="flylock circuit (partial)" name="lockstep" time="0.000">
      <system-out>float64 follows 1 circuit at all 4,000 steps and 1,000 decisions: 0 ties, at most 1.2% of the rounding allowed; running free, it drifts by up to 3.1e-08</system-out>
    </testcase>
    <testcase classname="flylock circuit (partial)" name="wiring" time="0.030">
      <system-out>after training: 1 circuit with the source's 432 connections and their weights</system-out>
    </testcase>
  </testsuite>
</testsuites>
