"""Lessons, the coach and drills. Each ends in an `Exercise`, which the front ends only draw."""
