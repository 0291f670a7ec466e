<?xml version='1.0' encoding='utf-8'?>
<testsuites>
  <testsuite name="flylock verify (partial)" tests="8" failures="0" errors="0" skipped="7">
    <properties>
      <property name="Connectome" value="pair (plain tables): 2 neurons, 1 connection" />
      <property name="Stimulus" value="the built-in tour, 10 ms" />
      <property name="Device" value="CPU (AMD EPYC); nothing ran on a GPU" />
      <property name="Commit" value="none: not run in a Git checkout" />
      <property name="Started" value="2026-12-31T20:58:13+00:00" />
    </properties>
    <testcase classname="flylock verify (partial)" name="brian2" time="0.000">
      <skipped message="not selected">not selected</skipped>
    </testcase>
    <testcase classname="flylock verify (partial)" name="lockstep" time="0.852">
      <system-out>fused follows float64 at all 100 steps: 3 spikes, 0 ties, at most 1.1e-04 mV apart</system-out>
    </testcase>
    <testcase classname="flylock verify (partial)" name="stock" time="0.000">
      <skipped message="not selected">not selected</skipped>
    </testcase>
    <testcase classname="flylock verify (partial)" name="determinism" time="0.000">
      <skipped message="not selected">not selected</skipped>
    </testcase>
    <testcase classname="flylock verify (partial)" name="wiring" time="0.000">
      <skipped message="not selected">not selected</skipped>
    </testcase>
    <testcase classname="flylock verify (partial)" name="checkpoint" time="0.000">
      <skipped message="not selected">not selected</skipped>
    </testcase>
    <testcase classname="flylock verify (partial)" name="cuda" time="0.000">
      <skipped message="not selected">not selected</skipped>
    </testcase>
    <testcase classname="flylock verify (partial)" name="properties" time="0.000">
      <skipped message="not selected">not selected</skipped>
    </testcase>
  </testsuite>
</testsuites>
