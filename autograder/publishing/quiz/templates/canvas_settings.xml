<?xml version="1.0" encoding="UTF-8"?>
<quiz identifier="{{ ident }}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
  <title>{{ title }}</title>
  <shuffle_answers>false</shuffle_answers>
  <hide_results>always</hide_results>
  <quiz_type>assignment</quiz_type>
  <points_possible>{{ pools | sum(attribute="points") }}</points_possible>
  <show_correct_answers>false</show_correct_answers>
  <time_limit>{{ minutes }}</time_limit>
  <allowed_attempts>1</allowed_attempts>
  <available>false</available>
</quiz>
