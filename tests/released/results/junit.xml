<?xml version="1.0" encoding="utf-8"?>
<testsuites name="gradient-judge">
<testsuite name="41" tests="4" failures="0" errors="0" skipped="0">
<properties>
<property name="score" value="100"/>
<property name="max_score" value="100"/>
<property name="isolation" value="landlock+seccomp"/>
</properties>
<testcase classname="41" name="chain-rule"></testcase>
<testcase classname="41" name="accumulation"></testcase>
<testcase classname="41" name="sharing"></testcase>
<testcase classname="41" name="robustness"></testcase>
</testsuite>
<testsuite name="42" tests="4" failures="1" errors="0" skipped="0">
<properties>
<property name="score" value="85"/>
<property name="max_score" value="100"/>
<property name="isolation" value="landlock+seccomp"/>
</properties>
<testcase classname="42" name="chain-rule"><failure message="not met, 31 / 40">not met, 31 / 40
Wrong answer: cos
4 more checks run once you pass: cos

The slope of cos is wrong
cos(x) at x = 0.8
grads[&#x27;x&#x27;] should be -0.717356091, but you returned 0.717356091.
Hint: Your slope has the right size and the wrong sign. When the operand grows, which way does cos go?</failure></testcase>
<testcase classname="42" name="accumulation"></testcase>
<testcase classname="42" name="sharing"></testcase>
<testcase classname="42" name="robustness"></testcase>
</testsuite>
<testsuite name="43" tests="4" failures="3" errors="0" skipped="1">
<properties>
<property name="score" value="0"/>
<property name="max_score" value="100"/>
<property name="isolation" value="landlock+seccomp"/>
</properties>
<testcase classname="43" name="chain-rule"><failure message="not met, 0 / 40">not met, 0 / 40
Malformed answer: add; sub; mul; div; and 7 more
11 more checks run once you pass: add; sub; mul; div; and 6 more

The answer has the wrong form
x at x = 0.6
The answer should be (value, grads), but you returned None.
Hint: Does every path through the function end in a return?</failure></testcase>
<testcase classname="43" name="accumulation"><failure message="waiting, 0 / 30">waiting, 0 / 30
8 more checks run once you pass: add; mul; sub; pow; and 6 more</failure></testcase>
<testcase classname="43" name="sharing"><failure message="waiting, 0 / 30">waiting, 0 / 30
5 more checks run once you pass: add; mul; sub; div; and 6 more</failure></testcase>
<testcase classname="43" name="robustness"><skipped message="waiting, no points">waiting, no points
4 more checks run once you pass: sigmoid; pow; add</skipped></testcase>
</testsuite>
<testsuite name="45" tests="1" failures="0" errors="1" skipped="0">
<testcase classname="45" name="submission"><error message="there is no Python file or notebook">there is no Python file or notebook</error></testcase>
</testsuite>
</testsuites>
