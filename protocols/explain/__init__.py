"""The sentences, trees and tables that explain an answer or an outcome."""
