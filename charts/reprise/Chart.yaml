apiVersion: v2
name: reprise
description: Long runs that pause, say why, and resume with their finished work and files intact
type: application
version: 0.2.0
appVersion: 0.2.0
